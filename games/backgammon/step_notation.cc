#include "games/backgammon/step_notation.h"

#include "absl/strings/str_cat.h"
#include "games/backgammon/plays.h"

namespace spar::backgammon {

std::string FormatSteps(const Board& board, Move play) {
  std::string text;
  Board now = board;
  for (const Step step : StepsOf(play)) {
    const Board next = After(now, WithStep(kNoPlay, 0, step));
    absl::StrAppend(&text, text.empty() ? "" : " ", step.from, "/", step.to(),
                    next.enemy == now.enemy ? "" : "*");
    now = next;
  }
  return text;
}

}  // namespace spar::backgammon
