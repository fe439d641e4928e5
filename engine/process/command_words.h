#ifndef SPAR_ENGINE_PROCESS_COMMAND_WORDS_H_
#define SPAR_ENGINE_PROCESS_COMMAND_WORDS_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace spar {

// Splits a command at white space, into one word or more. Quotes ('' or "") and
// backslashes keep a word together as they do in a shell. Nothing is expanded,
// and no other character is special.
absl::StatusOr<std::vector<std::string>> SplitCommand(std::string_view command);

}  // namespace spar

#endif  // SPAR_ENGINE_PROCESS_COMMAND_WORDS_H_
