#ifndef SPAR_CLI_FLAGS_RECORD_ARGUMENT_H_
#define SPAR_CLI_FLAGS_RECORD_ARGUMENT_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "base/files.h"
#include "evaluator/match/match.h"
#include "games/game.h"
#include "games/record.h"

namespace spar::cli {

inline constexpr const char* kNotationHelp =
    "Read FILE as a list of Go moves: english, japanese, chinese or gtp";

// Hands each good game of a FILE argument to `use`, and reports each bad one on
// standard error, as it does one that `use` finds to be an invalid argument.
// After the last game, it is an error if any was bad. "-" is standard input.
absl::Status ForEachRecord(const std::string& argument,
                           const RecordOptions& options,
                           absl::FunctionRef<absl::Status(const Record&)> use);

// The file that such an argument reads.
inline Path FileOfRecords(const std::string& argument) {
  return argument == "-" ? "/dev/stdin" : argument;
}

// Such as "game 3, line 41: english, Ann - Bob, 1-0".
std::string DescribeRecord(const Record& record);

// The games of a record file, each as an opening of `game`. If any cannot be
// one, all such are reported on standard error and the file is refused.
absl::StatusOr<std::vector<evaluator::Opening>> ReadOpenings(
    const std::string& file, const std::shared_ptr<const Game>& game);

}  // namespace spar::cli

#endif  // SPAR_CLI_FLAGS_RECORD_ARGUMENT_H_
