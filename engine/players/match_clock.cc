#include "engine/players/match_clock.h"

#include <algorithm>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "base/status.h"

namespace spar::engine {
namespace {

constexpr int kMaxClockSeconds = 86'400;
// A side always expects so many more moves, or half of a large board.
constexpr int kLeastMovesToCome = 36;
// Kept back for the moments when the machine is busy with something else.
constexpr absl::Duration kMostReserve = absl::Seconds(1);

}  // namespace

search::TimeBudget BudgetInMatch(const MatchClock& clock, const Game& game,
                                 absl::Duration left) {
  const absl::Duration reserve = std::min(clock.main / 10, kMostReserve);
  return search::GameClock({left - clock.increment - reserve, clock.increment})
      .Budget(std::max(kLeastMovesToCome, game.encoding().points() / 2),
              /*lag=*/absl::ZeroDuration());
}

absl::StatusOr<MatchClock> ParseMatchClock(std::string_view text) {
  const std::vector<std::string_view> parts = absl::StrSplit(text, '+');
  double main = 0;
  double increment = 0;
  if (parts.size() <= 2 && absl::SimpleAtod(parts[0], &main) &&
      (parts.size() == 1 || absl::SimpleAtod(parts[1], &increment)) &&
      main > 0 && main <= kMaxClockSeconds && increment >= 0 &&
      increment <= kMaxClockSeconds) {
    return MatchClock{absl::Seconds(main), absl::Seconds(increment)};
  }
  return BadInput(
      "write the seconds for a game and for each move, as in 60 or 10+0.1; the "
      "first is above 0, and neither is over ",
      kMaxClockSeconds);
}

}  // namespace spar::engine
