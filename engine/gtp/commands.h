#ifndef SPAR_ENGINE_GTP_COMMANDS_H_
#define SPAR_ENGINE_GTP_COMMANDS_H_

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "engine/gtp/go_engine.h"
#include "engine/gtp/server.h"
#include "games/go/rules.h"

// What the commands of the GTP server have in common.

namespace spar::engine::gtp {

using Reply = absl::StatusOr<std::string>;

struct Call {
  GoEngine& engine;
  GtpServer& server;
  std::span<const std::string> arguments;
};

struct Command {
  static constexpr size_t kAny = -1;

  std::string_view name;
  size_t least_arguments;
  size_t most_arguments;
  Reply (*run)(const Call& call);
};

std::span<const Command> BoardCommands();
std::span<const Command> PlayCommands();
std::span<const Command> ClockCommands();
std::span<const Command> CountCommands();

// GTP fixes the words of most failures, and controllers look for them.
inline absl::Status Failure(std::string_view words) {
  return absl::InvalidArgumentError(words);
}
inline absl::Status SyntaxError() { return Failure("syntax error"); }

// An empty reply, or the failure.
inline Reply Done(const absl::Status& status) {
  return status.ok() ? Reply("") : Reply(status);
}

// Each fails with a syntax error.
absl::StatusOr<go::Colour> ParseColour(std::string_view text);
absl::StatusOr<int> ParseCount(std::string_view text);
absl::StatusOr<float> ParseNumber(std::string_view text);
// A vertex that is only off this board fails with the words `off_board`.
absl::StatusOr<Move> ParseVertex(const go::Rules& rules, std::string_view text,
                                 std::string_view off_board);

// With spaces between them.
std::string FormatVertices(const go::Rules& rules, std::span<const Move> moves);

}  // namespace spar::engine::gtp

#endif  // SPAR_ENGINE_GTP_COMMANDS_H_
