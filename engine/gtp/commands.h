#ifndef SPAR_ENGINE_GTP_COMMANDS_H_
#define SPAR_ENGINE_GTP_COMMANDS_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "engine/gtp/go_engine.h"
#include "engine/gtp/server.h"
#include "games/go/rules.h"

// The commands of the GTP server, and how their arguments are read.

namespace spar::engine::gtp {

// Carries out a command, and gives its reply or its failure.
absl::StatusOr<std::string> Answer(GoEngine& engine, GtpServer& server,
                                   const GtpRequest& request);

// GTP fixes the words of most failures, and controllers look for them.
inline absl::Status Failure(std::string_view words) {
  return absl::InvalidArgumentError(words);
}
inline absl::Status SyntaxError() { return Failure("syntax error"); }

// Each fails with a syntax error.
absl::StatusOr<go::Colour> ParseColour(std::string_view text);
absl::StatusOr<int> ParseCount(std::string_view text);
absl::StatusOr<float> ParseNumber(std::string_view text);
// A vertex that is only off this board fails with the words `off_board`.
absl::StatusOr<Move> ParseVertex(const go::Rules& rules, std::string_view text,
                                 std::string_view off_board);

}  // namespace spar::engine::gtp

#endif  // SPAR_ENGINE_GTP_COMMANDS_H_
