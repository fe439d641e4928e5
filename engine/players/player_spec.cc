#include "engine/players/player_spec.h"

#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "engine/players/baselines.h"
#include "engine/registry.h"

namespace spar::engine {
namespace {

constexpr int kMaxVisits = PlayerSpec::kMaxVisits;
constexpr int kMaxSeconds = 86'400;
constexpr int kMaxPly = search::SearchLimits::kMaxPly;

constexpr PlayerKind kRandomKind = {
    .name = "random",
    .id = 1,
    .make = [](const PlayerSetup& setup)
        -> absl::StatusOr<std::unique_ptr<Player>> {
      return NewRandomPlayer(setup.game);
    }};

absl::Status BadSeconds(std::string_view given) {
  return BadInput("seconds is '", given,
                  "', but must be a number above 0 and up to ", kMaxSeconds);
}

absl::Status OutOfRange(std::string_view option, std::string_view given,
                        int least, int most) {
  return BadInput(option, " is '", given, "', but must be a whole number from ",
                  least, " to ", most);
}

absl::Status GivenTwice(std::string_view option) {
  return BadInput(option, " is given twice");
}

absl::StatusOr<PlayerSpec> ParseNetworkSpec(std::string_view text) {
  std::optional<int> visits;
  std::optional<double> seconds;
  std::optional<int> ply;
  for (size_t comma = text.rfind(','); comma != std::string_view::npos;
       comma = text.rfind(',')) {
    std::string_view option = text.substr(comma + 1);
    if (absl::ConsumePrefix(&option, "visits=")) {
      if (visits) return GivenTwice("visits");
      if (!absl::SimpleAtoi(option, &visits.emplace()))
        return OutOfRange("visits", option, 1, kMaxVisits);
    } else if (absl::ConsumePrefix(&option, "seconds=")) {
      if (seconds) return GivenTwice("seconds");
      if (!absl::SimpleAtod(option, &seconds.emplace()))
        return BadSeconds(option);
    } else if (absl::ConsumePrefix(&option, "ply=")) {
      if (ply) return GivenTwice("ply");
      if (!absl::SimpleAtoi(option, &ply.emplace()))
        return OutOfRange("ply", option, 0, kMaxPly);
    } else {
      break;
    }
    text = text.substr(0, comma);
  }
  SPAR_ASSIGN_OR_RETURN(const search::SearchLimits limits,
                        MakeSearchLimits(visits, seconds, ply));
  return PlayerSpec{.source = std::string(text),
                    .limits = limits,
                    .limits_given = visits || seconds || ply};
}

bool IsOfKind(std::string_view text, const PlayerKind& kind) {
  if (kind.takes_command) return text.starts_with(absl::StrCat(kind.name, ":"));
  return text.substr(0, text.find(',')) == kind.name;
}

absl::StatusOr<PlayerSpec> ParseKind(std::string_view text,
                                     const PlayerKind& kind) {
  const auto& [option, least, usual, most] = kind.depth;
  PlayerSpec spec = {.kind = &kind, .depth = usual};
  if (text == kind.name) return spec;
  text.remove_prefix(kind.name.size() + 1);
  if (kind.takes_command) return PlayerSpec{&kind, std::string(text)};
  if (option.empty()) return BadInput(kind.name, " takes no options");
  if (!absl::ConsumePrefix(&text, absl::StrCat(option, "=")))
    return BadInput("the only option of ", kind.name, " is ", option, "=N");
  if (!absl::SimpleAtoi(text, &spec.depth) || spec.depth < least ||
      spec.depth > most)
    return OutOfRange(option, text, least, most);
  return spec;
}

}  // namespace

absl::StatusOr<PlayerSpec> ParsePlayerSpec(std::string_view text) {
  if (IsOfKind(text, kRandomKind)) return ParseKind(text, kRandomKind);
  for (const EngineModule& module : EngineModules()) {
    for (const PlayerKind& kind : module.players) {
      if (IsOfKind(text, kind)) return ParseKind(text, kind);
    }
  }
  return ParseNetworkSpec(text);
}

absl::StatusOr<search::SearchLimits> MakeSearchLimits(
    std::optional<int> visits, std::optional<double> seconds,
    std::optional<int> ply) {
  search::SearchLimits limits;
  if (seconds) {
    const bool in_range = *seconds > 0 && *seconds <= kMaxSeconds;
    if (!in_range) return BadSeconds(absl::StrCat(*seconds));
    limits = {.visits = kMaxVisits, .time = absl::Seconds(*seconds)};
  }
  if (ply) {
    if (*ply < 0 || *ply > kMaxPly)
      return OutOfRange("ply", absl::StrCat(*ply), 0, kMaxPly);
    limits.ply = ply;
    limits.visits = kMaxVisits;
  }
  if (visits) {
    if (*visits < 1 || *visits > kMaxVisits)
      return OutOfRange("visits", absl::StrCat(*visits), 1, kMaxVisits);
    limits.visits = *visits;
  }
  if (ply == 0) limits.visits = 1;
  return limits;
}

}  // namespace spar::engine
