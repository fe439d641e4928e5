#include "cli/flags/position_argument.h"

#include <iostream>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/plain_text.h"
#include "base/status.h"

namespace spar::cli {
namespace {

absl::Status UseOne(const Game& game, std::string_view text, PositionUser use) {
  text = TrimPlainText(text);
  if (text.empty()) return use(*game.Start(), text);
  SPAR_ASSIGN_OR_RETURN(const auto state, game.ParsePosition(text));
  return use(*state, text);
}

}  // namespace

absl::Status ForEachPosition(const Game& game, std::string_view argument,
                             PositionUser use) {
  if (argument != "-") return UseOne(game, argument, use);
  int number = 0;
  for (std::string text; std::getline(std::cin, text);) {
    const std::string lines = PlainText(absl::StripSuffix(text, "\r"));
    for (const std::string_view line : absl::StrSplit(lines, '\n')) {
      ++number;
      if (const absl::Status status = UseOne(game, line, use); !status.ok()) {
        return {status.code(), absl::StrCat("standard input, line ", number,
                                            ": ", status.message())};
      }
    }
  }
  return absl::OkStatus();
}

}  // namespace spar::cli
