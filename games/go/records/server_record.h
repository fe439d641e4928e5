#ifndef SPAR_GAMES_GO_RECORDS_SERVER_RECORD_H_
#define SPAR_GAMES_GO_RECORDS_SERVER_RECORD_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "games/record.h"

namespace spar::go {

// Those in which Tygem, WBaduk and Pandanet save a game.
enum class ServerFormat : uint8_t { kGib, kNgf, kUgf };

// By the text's first lines, or else by an extension such as ".gib".
std::optional<ServerFormat> ServerFormatOf(std::string_view text,
                                           std::string_view extension);

// Reads the file's one game as the SGF that says the same. `bytes` may be in
// any character set, and has "\n" for each line end.
absl::StatusOr<Record> ReadServerRecord(ServerFormat format,
                                        std::string_view file,
                                        std::string_view bytes,
                                        const RecordOptions& options);

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_RECORDS_SERVER_RECORD_H_
