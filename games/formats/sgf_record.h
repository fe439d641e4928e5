#ifndef SPAR_GAMES_FORMATS_SGF_RECORD_H_
#define SPAR_GAMES_FORMATS_SGF_RECORD_H_

#include <span>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "games/formats/sgf.h"
#include "games/game.h"
#include "games/record.h"

// Records of games in SGF, where the first player is Black.

namespace spar {

// "B+3.5", "W+1", or "0" for a draw.
std::string FormatSgfScore(float black_lead);

// Sets the players, the round, the result and the remark. `played_out` is the
// result if nobody conceded or judged the game, and empty if it has none.
void WriteSgfGameInfo(const Transcript& transcript, std::string_view played_out,
                      SgfNode& root);

// The tree in FF[4] and UTF-8, as GM[number], with an annotation added to each
// move of its main line. A better move becomes a last variation, which
// `name_better` writes. It is given the annotations' indexes in rising order.
std::string FormatAnnotatedTree(
    SgfGame game, std::string_view number,
    std::span<const Annotation> annotations,
    absl::FunctionRef<std::string(size_t)> name_better);

// Generic SGF is the format of a game that has none of its own:
//
//   (;FF[4]GM[0]CA[UTF-8]GAME[nim]SU[7 B]PB[Ann]PW[Bob]RE[B+];B[3];W[1];B[3])
//
// GAME is its name, SU any position before the moves, and each move is as
// State::FormatMove writes it. A roll of the dice is a move of its own.
inline constexpr std::string_view kGenericSgfNumber = "0";

// As in RE. Empty if the game is not over.
std::string FormatGenericResult(const Game& game, const State& end);
std::string FormatGenericSgf(const Game& game, const Transcript& transcript);
absl::StatusOr<Record> ReadGenericSgf(std::string_view file, const SgfGame& sgf,
                                      const RecordOptions& options);
// The record must come from ReadGenericSgf.
absl::StatusOr<std::string> AnnotateGenericSgf(
    const Record& record, std::span<const Annotation> annotations);

}  // namespace spar

#endif  // SPAR_GAMES_FORMATS_SGF_RECORD_H_
