#ifndef SPAR_EVALUATOR_MATCH_SEALED_RECORD_H_
#define SPAR_EVALUATOR_MATCH_SEALED_RECORD_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "games/game.h"

// A sealed record is a game in its usual format, whose remark holds a note, the
// record's length and its checksum. A file of them can thus be read back, and a
// torn end told from a whole game, with no regard to the format. Blank lines
// and the white space at the ends of lines count for nothing.

namespace spar {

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

}  // namespace spar

#endif  // SPAR_EVALUATOR_MATCH_SEALED_RECORD_H_
