#include "engine/player_spec.h"

#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"

namespace spar {
namespace {

constexpr int kMaxVisits = 1'000'000;  // Bounds the memory of a search tree.
constexpr int kMaxSeconds = 86'400;

absl::Status BadVisits(std::string_view given) {
  return absl::InvalidArgumentError(
      absl::StrCat("visits is '", given,
                   "', but must be a whole number from 1 to ", kMaxVisits));
}

absl::Status BadSeconds(std::string_view given) {
  return absl::InvalidArgumentError(
      absl::StrCat("seconds is '", given,
                   "', but must be a number above 0 and up to ", kMaxSeconds));
}

absl::Status GivenTwice(std::string_view option) {
  return absl::InvalidArgumentError(absl::StrCat(option, " is given twice"));
}

absl::StatusOr<PlayerSpec> ParseNetworkSpec(std::string_view text) {
  std::optional<int> visits;
  std::optional<double> seconds;
  for (size_t comma = text.rfind(','); comma != std::string_view::npos;
       comma = text.rfind(',')) {
    std::string_view option = text.substr(comma + 1);
    if (option == "ply=0") option = "visits=1";
    if (absl::ConsumePrefix(&option, "visits=")) {
      if (visits) return GivenTwice("visits");
      if (!absl::SimpleAtoi(option, &visits.emplace()))
        return BadVisits(option);
    } else if (absl::ConsumePrefix(&option, "seconds=")) {
      if (seconds) return GivenTwice("seconds");
      if (!absl::SimpleAtod(option, &seconds.emplace()))
        return BadSeconds(option);
    } else {
      break;
    }
    text = text.substr(0, comma);
  }
  SPAR_ASSIGN_OR_RETURN(const SearchLimits limits,
                        MakeSearchLimits(visits, seconds));
  return PlayerSpec{.source = std::string(text), .limits = limits};
}

}  // namespace

absl::StatusOr<PlayerSpec> ParsePlayerSpec(std::string_view text) {
  if (text == "random") return PlayerSpec{.kind = PlayerSpec::Kind::kRandom};
  if (text.starts_with("random,"))
    return absl::InvalidArgumentError("random takes no options");
  if (absl::ConsumePrefix(&text, "gtp:")) {
    return PlayerSpec{.kind = PlayerSpec::Kind::kGtp,
                      .source = std::string(text)};
  }
  return ParseNetworkSpec(text);
}

absl::StatusOr<SearchLimits> MakeSearchLimits(std::optional<int> visits,
                                              std::optional<double> seconds) {
  SearchLimits limits;
  if (seconds) {
    const bool in_range = *seconds > 0 && *seconds <= kMaxSeconds;
    if (!in_range) return BadSeconds(absl::StrCat(*seconds));
    limits = {.visits = kMaxVisits, .time = absl::Seconds(*seconds)};
  }
  if (visits) {
    if (*visits < 1 || *visits > kMaxVisits)
      return BadVisits(absl::StrCat(*visits));
    limits.visits = *visits;
  }
  return limits;
}

}  // namespace spar
