#ifndef SPAR_CLI_FLAGS_SHARE_FLAG_H_
#define SPAR_CLI_FLAGS_SHARE_FLAG_H_

#include <string>
#include <string_view>
#include <vector>

#include "CLI/CLI.hpp"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "evaluator/match/match.h"

namespace spar::cli {

// Adds --share.
inline CLI::Option* AddShareFlag(CLI::App& command, evaluator::Share& share,
                                 const std::string& help) {
  const auto parse = [&share](const std::string& text) {
    const std::vector<std::string_view> parts = absl::StrSplit(text, '/');
    int number = 0;
    if (parts.size() != 2 || !absl::SimpleAtoi(parts[0], &number) ||
        !absl::SimpleAtoi(parts[1], &share.count) || number < 1 ||
        number > share.count)
      throw CLI::ValidationError("--share " + text,
                                 "write I/N, with I from 1 to N");
    share.index = number - 1;
  };
  return command.add_option_function<std::string>("--share", parse, help)
      ->type_name("I/N");
}

}  // namespace spar::cli

#endif  // SPAR_CLI_FLAGS_SHARE_FLAG_H_
