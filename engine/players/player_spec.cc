#include "engine/players/player_spec.h"

#include <array>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/status.h"

namespace spar::engine {
namespace {

constexpr int kMaxVisits = PlayerSpec::kMaxVisits;
constexpr int kMaxSeconds = 86'400;
constexpr int kMaxPly = search::SearchLimits::kMaxPly;
constexpr int kDefaultDepth = 6;
constexpr int kMaxDepth = 20;

absl::Status BadSeconds(std::string_view given) {
  return absl::InvalidArgumentError(
      absl::StrCat("seconds is '", given,
                   "', but must be a number above 0 and up to ", kMaxSeconds));
}

absl::Status OutOfRange(std::string_view option, std::string_view given,
                        int least, int most) {
  return absl::InvalidArgumentError(
      absl::StrCat(option, " is '", given,
                   "', but must be a whole number from ", least, " to ", most));
}

absl::Status GivenTwice(std::string_view option) {
  return absl::InvalidArgumentError(absl::StrCat(option, " is given twice"));
}

absl::StatusOr<PlayerSpec> ParseNetworkSpec(std::string_view text) {
  std::optional<int> visits;
  std::optional<double> seconds;
  std::optional<int> ply;
  for (size_t comma = text.rfind(','); comma != std::string_view::npos;
       comma = text.rfind(',')) {
    std::string_view option = text.substr(comma + 1);
    if (absl::ConsumePrefix(&option, "visits=")) {
      if (visits) return GivenTwice("visits");
      if (!absl::SimpleAtoi(option, &visits.emplace()))
        return OutOfRange("visits", option, 1, kMaxVisits);
    } else if (absl::ConsumePrefix(&option, "seconds=")) {
      if (seconds) return GivenTwice("seconds");
      if (!absl::SimpleAtod(option, &seconds.emplace()))
        return BadSeconds(option);
    } else if (absl::ConsumePrefix(&option, "ply=")) {
      if (ply) return GivenTwice("ply");
      if (!absl::SimpleAtoi(option, &ply.emplace()))
        return OutOfRange("ply", option, 0, kMaxPly);
    } else {
      break;
    }
    text = text.substr(0, comma);
  }
  SPAR_ASSIGN_OR_RETURN(const search::SearchLimits limits,
                        MakeSearchLimits(visits, seconds, ply));
  return PlayerSpec{.source = std::string(text),
                    .limits = limits,
                    .limits_given = visits || seconds || ply};
}

// A baseline, "NAME" or "NAME,OPTION=N", with one number that sets its depth.
struct Baseline {
  PlayerSpec::Kind kind;
  std::string_view name;
  std::string_view option;
  int least;
  int usual;
  int most;
};

constexpr std::array kBaselines = {
    Baseline{PlayerSpec::Kind::kAlphaBeta, "alphabeta", "depth", 1,
             kDefaultDepth, kMaxDepth},
    Baseline{PlayerSpec::Kind::kGnubg, "gnubg", "ply", 0, 0, kMaxPly},
};

absl::StatusOr<PlayerSpec> ParseBaseline(const Baseline& baseline,
                                         std::string_view text) {
  const auto& [kind, name, option, least, usual, most] = baseline;
  PlayerSpec spec = {.kind = kind, .depth = usual};
  if (text == name) return spec;
  if (!absl::ConsumePrefix(&text, absl::StrCat(name, ",", option, "="))) {
    return absl::InvalidArgumentError(
        absl::StrCat("the only option of ", name, " is ", option, "=N"));
  }
  if (!absl::SimpleAtoi(text, &spec.depth) || spec.depth < least ||
      spec.depth > most)
    return OutOfRange(option, text, least, most);
  return spec;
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
  if (absl::ConsumePrefix(&text, "hub:")) {
    return PlayerSpec{.kind = PlayerSpec::Kind::kHub,
                      .source = std::string(text)};
  }
  for (const Baseline& baseline : kBaselines) {
    if (text.substr(0, text.find(',')) == baseline.name)
      return ParseBaseline(baseline, text);
  }
  return ParseNetworkSpec(text);
}

absl::StatusOr<search::SearchLimits> MakeSearchLimits(
    std::optional<int> visits, std::optional<double> seconds,
    std::optional<int> ply) {
  search::SearchLimits limits;
  if (seconds) {
    const bool in_range = *seconds > 0 && *seconds <= kMaxSeconds;
    if (!in_range) return BadSeconds(absl::StrCat(*seconds));
    limits = {.visits = kMaxVisits, .time = absl::Seconds(*seconds)};
  }
  if (ply) {
    if (*ply < 0 || *ply > kMaxPly)
      return OutOfRange("ply", absl::StrCat(*ply), 0, kMaxPly);
    limits.ply = ply;
    limits.visits = kMaxVisits;
  }
  if (visits) {
    if (*visits < 1 || *visits > kMaxVisits)
      return OutOfRange("visits", absl::StrCat(*visits), 1, kMaxVisits);
    limits.visits = *visits;
  }
  if (ply == 0) limits.visits = 1;
  return limits;
}

}  // namespace spar::engine
