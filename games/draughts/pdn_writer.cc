#include "games/draughts/pdn_writer.h"

#include "absl/strings/str_cat.h"

namespace spar::draughts {

std::string FormatPdn(const Position& start, const Transcript& transcript) {
  std::string pdn = absl::StrCat("[FEN \"", *start.FormatPosition(), "\"]\n");
  Position position = start;
  for (const Move move : transcript.moves) {
    absl::StrAppend(&pdn, position.FormatMove(move), " ");
    position.Play(move);
  }
  return pdn + "*\n\n";
}

}  // namespace spar::draughts
