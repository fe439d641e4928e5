#include "games/go/rules.h"

#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace spar::go {

float DefaultKomi(int size) { return size % 2 == 1 ? 7.0F : 7.5F; }

absl::StatusOr<Rules> ParseRules(std::string_view name) {
  const auto refuse = [name](const auto&... cause) {
    return absl::InvalidArgumentError(
        absl::StrCat("game '", name, "': ", cause...));
  };
  const std::vector<std::string_view> parts = absl::StrSplit(name, ',');
  Rules rules;
  if (!absl::SimpleAtoi(absl::StripPrefix(parts.front(), "go"), &rules.size) ||
      rules.size < kMinSize || rules.size > kMaxSize) {
    return refuse("Go needs a board size from ", kMinSize, " to ", kMaxSize,
                  ", as in go9");
  }
  rules.komi = DefaultKomi(rules.size);

  for (const std::string_view option : std::span(parts).subspan(1)) {
    const std::pair<std::string_view, std::string_view> setting =
        absl::StrSplit(option, absl::MaxSplits('=', 1));
    const auto [key, value] = setting;
    if (key == "komi") {
      constexpr int kLimit = kMaxSize * kMaxSize;
      if (!absl::SimpleAtof(value, &rules.komi) || !std::isfinite(rules.komi) ||
          std::abs(rules.komi) > kLimit) {
        return refuse("komi must be a number from ", -kLimit, " to ", kLimit);
      }
    } else if (key == "scoring") {
      if (value != "area") return refuse("the only scoring is 'area'");
    } else {
      return refuse("unknown option '", key, "'; Go takes komi and scoring");
    }
  }
  return rules;
}

std::string FormatRules(const Rules& rules) {
  if (rules.komi == DefaultKomi(rules.size))
    return absl::StrCat("go", rules.size);
  return absl::StrCat("go", rules.size, ",komi=", rules.komi);
}

}  // namespace spar::go
