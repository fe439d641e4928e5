#include "cli/position_argument.h"

#include <iostream>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"

namespace spar {
namespace {

absl::Status UseOne(const Game& game, std::string_view text, PositionUser use) {
  text = absl::StripAsciiWhitespace(absl::StripPrefix(text, "\xEF\xBB\xBF"));
  if (text.empty()) return use(*game.Start(), text);
  SPAR_ASSIGN_OR_RETURN(const auto state, game.ParsePosition(text));
  return use(*state, text);
}

}  // namespace

absl::Status ForEachPosition(const Game& game, std::string_view argument,
                             PositionUser use) {
  if (argument != "-") return UseOne(game, argument, use);
  std::string line;
  for (int number = 1; std::getline(std::cin, line); ++number) {
    if (const absl::Status status = UseOne(game, line, use); !status.ok()) {
      return {status.code(), absl::StrCat("standard input, line ", number, ": ",
                                          status.message())};
    }
  }
  return absl::OkStatus();
}

}  // namespace spar
