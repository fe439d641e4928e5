#include "games/backgammon/rules.h"

#include <span>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "games/excerpt.h"

namespace spar::backgammon {

absl::StatusOr<Rules> ParseRules(std::string_view name) {
  const auto refuse = [name](const auto&... cause) {
    return BadInput("game '", Excerpt(name), "': ", cause...);
  };
  const std::vector<std::string_view> parts = absl::StrSplit(name, ',');
  if (parts.front() != "backgammon")
    return refuse("options follow a comma, as in backgammon,match=3");
  Rules rules;
  for (std::string_view option : std::span(parts).subspan(1)) {
    if (absl::ConsumePrefix(&option, "rules=")) {
      if (option != "book" && option != "modern")
        return refuse("the rules are 'modern' or 'book'");
      rules.book = option == "book";
    } else if (option.starts_with("cube=") || option.starts_with("jacoby=")) {
      const std::pair<std::string_view, std::string_view> setting =
          absl::StrSplit(option, absl::MaxSplits('=', 1));
      if (setting.second != "yes" && setting.second != "no")
        return refuse(setting.first, " is 'yes' or 'no'");
      (setting.first == "cube" ? rules.cube : rules.jacoby) =
          setting.second == "yes";
    } else if (absl::ConsumePrefix(&option, "match=")) {
      if (!absl::SimpleAtoi(option, &rules.match_length) ||
          rules.match_length < 1 || rules.match_length > kMaxMatchLength) {
        return refuse("a match is to 1 to ", kMaxMatchLength, " points");
      }
    } else {
      return refuse("unknown option '", Excerpt(option),
                    "'; backgammon takes rules, cube, jacoby and match");
    }
  }
  if (rules.jacoby && (!rules.cube || rules.match_length > 0))
    return refuse("the Jacoby rule is for money, with cube=yes and no match");
  return rules;
}

std::string FormatRules(const Rules& rules) {
  std::string name = rules.book ? "backgammon,rules=book" : "backgammon";
  if (rules.cube) name += ",cube=yes";
  if (rules.jacoby) name += ",jacoby=yes";
  if (rules.match_length > 0)
    absl::StrAppend(&name, ",match=", rules.match_length);
  return name;
}

}  // namespace spar::backgammon
