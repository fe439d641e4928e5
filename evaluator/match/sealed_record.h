#ifndef SPAR_EVALUATOR_MATCH_SEALED_RECORD_H_
#define SPAR_EVALUATOR_MATCH_SEALED_RECORD_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "evaluator/match/match.h"
#include "evaluator/match/pairing_queue.h"
#include "games/game.h"

namespace spar::evaluator {

// What a match writes in the remark of each game's record, so as to resume from
// its records whatever their format. docs/formats.md lists the fields.
struct GameNote {
  std::string match;  // Letters, digits and hyphens that tell it from others.
  uint64_t seed = 0;
  Pairing pairing = {};
  // Of its transcript, only whether it was forfeited is kept.
  GameReport report = {};
};

// Its number among the games between its two players, from 1.
inline int64_t GameNumber(const Pairing& pairing) {
  return (2 * pairing.pair.number) + pairing.leg + 1;
}

// One line, which no record format needs to escape.
std::string FormatGameNote(const GameNote& note);
std::optional<GameNote> ParseGameNote(std::string_view text);

// A sealed record is a game in its usual format, whose remark holds a note, the
// record's length and its checksum. A file of them can thus be read back, and a
// torn end told from a whole game, with no regard to the format. Blank lines
// and the white space at the ends of lines count for nothing.

// The note is one line that the format need not escape. The transcript's own
// remark follows the seal.
std::string FormatSealedRecord(const Game& game, Transcript transcript,
                               std::string_view note);

// Hands the note of each whole record to `use`, and returns where the last one
// ends. All that can follow there is white space, or the torn start of another:
// any other text is an error that names its line.
absl::StatusOr<size_t> ReadSealedRecords(
    const Game& game, std::string_view text,
    absl::FunctionRef<absl::Status(std::string_view note)> use);

}  // namespace spar::evaluator

#endif  // SPAR_EVALUATOR_MATCH_SEALED_RECORD_H_
