#include "engine/hub/level.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <string_view>

#include "absl/strings/numbers.h"
#include "base/status.h"

namespace spar::engine {
namespace {

constexpr int kEndlessVisits = search::SearchLimits::kEndless;
// What passes on the GUI's clock for each move, besides the search.
constexpr absl::Duration kLag = absl::Milliseconds(20);
// A side is expected to make this many more moves, and one for every two pieces
// on the board.
constexpr int kEndgameMoves = 16;

absl::Status BadSetting(std::string_view name, std::string_view text,
                        std::string_view wanted) {
  return BadInput(name, " is '", text, "', but must be ", wanted);
}

absl::StatusOr<int> ParseCount(std::string_view name, std::string_view text) {
  uint64_t count = 0;
  if (!absl::SimpleAtoi(text, &count))
    return BadSetting(name, text, "a whole number, 0 or more");
  return static_cast<int>(std::min<uint64_t>(count, kEndlessVisits));
}

absl::StatusOr<absl::Duration> ParseSeconds(std::string_view name,
                                            std::string_view text) {
  double seconds = 0;
  if (!absl::SimpleAtod(text, &seconds) || !std::isfinite(seconds))
    return BadSetting(name, text, "a number of seconds");
  // A clock can be overdrawn until its increment is added.
  if (seconds < 0 && name != "time") return BadSetting(name, text, "0 or more");
  return absl::Seconds(seconds);
}

search::TimeBudget ShareOfClock(const HubLevel& level, int pieces) {
  const int expected = kEndgameMoves + (pieces / 2);
  search::GameClock clock({.increment = level.increment});
  clock.Set(*level.time, level.moves <= expected ? level.moves : 0);
  return clock.Budget(expected - 1, kLag);
}

}  // namespace

absl::StatusOr<HubLevel> ParseHubLevel(const HubMessage& message,
                                       HubLevel level) {
  for (const auto& [name, text] : message.arguments) {
    if (name == "infinite") {
      level = {};
    } else if (name == "depth") {
      SPAR_ASSIGN_OR_RETURN(level.depth, ParseCount(name, text));
    } else if (name == "nodes") {
      SPAR_ASSIGN_OR_RETURN(level.nodes, ParseCount(name, text));
    } else if (name == "moves") {
      SPAR_ASSIGN_OR_RETURN(level.moves, ParseCount(name, text));
    } else if (name == "move-time") {
      SPAR_ASSIGN_OR_RETURN(level.move_time, ParseSeconds(name, text));
    } else if (name == "time") {
      SPAR_ASSIGN_OR_RETURN(level.time, ParseSeconds(name, text));
    } else if (name == "inc") {
      SPAR_ASSIGN_OR_RETURN(level.increment, ParseSeconds(name, text));
    }
  }
  if (level.limited() || message.Has("infinite")) return level;
  return absl::InvalidArgumentError(
      "a level needs depth, nodes, move-time, time or infinite");
}

int DepthOfVisits(int visits) {
  return std::bit_width(static_cast<unsigned>(std::max(visits, 2))) - 1;
}

search::SearchLimits LimitsOf(const HubLevel& level, int pieces) {
  const int depth = std::min(level.depth.value_or(kEndlessVisits),
                             DepthOfVisits(kEndlessVisits));
  return {
      .visits = std::clamp(level.nodes.value_or(kEndlessVisits), 1, 1 << depth),
      .time = level.move_time.value_or(absl::InfiniteDuration()),
      .clock = level.time ? ShareOfClock(level, pieces) : search::TimeBudget(),
      .value_matters = false};
}

}  // namespace spar::engine
