#include "games/backgammon/mat_writer.h"

#include "games/backgammon/position.h"

namespace spar::backgammon {

std::string FormatMat(const Rules& rules, const Transcript& transcript) {
  Position position(rules);
  std::string text;
  for (const Move move : transcript.moves) {
    text += position.FormatMove(move) + "\n";
    position.Play(move);
  }
  return text;
}

}  // namespace spar::backgammon
