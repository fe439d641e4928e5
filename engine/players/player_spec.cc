#include "engine/players/player_spec.h"

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "engine/players/baselines.h"
#include "engine/registry.h"

namespace spar::engine {
namespace {

constexpr int kMaxVisits = PlayerSpec::kMaxVisits;
constexpr int kMaxSeconds = 86'400;
constexpr int kMaxPly = search::SearchLimits::kMaxPly;

constexpr auto kNetworkOptions = std::to_array<std::string_view>(
    {"visits", "seconds", "ply", "cpuct", "temperature", "name"});
constexpr auto kKindOptions = std::to_array<std::string_view>({"name"});

constexpr PlayerKind kRandomKind = {
    .name = "random",
    .id = 1,
    .make = [](const PlayerSetup& setup)
        -> absl::StatusOr<std::unique_ptr<Player>> {
      return NewRandomPlayer(setup.game, setup.name);
    }};

absl::Status BadSeconds(std::string_view given) {
  return BadInput("seconds is '", given,
                  "', but must be a number above 0 and up to ", kMaxSeconds);
}

absl::Status OutOfRange(std::string_view option, std::string_view given,
                        int least, int most) {
  return BadInput(option, " is '", given, "', but must be a whole number from ",
                  least, " to ", most);
}

using GivenOptions = std::map<std::string_view, std::string_view>;

// Removes those of the `known` options that end the text.
absl::StatusOr<GivenOptions> TakeOptions(
    std::string_view& text, std::span<const std::string_view> known) {
  GivenOptions options;
  for (size_t comma = text.rfind(','); comma != std::string_view::npos;
       comma = text.rfind(',')) {
    const std::string_view option = text.substr(comma + 1);
    const std::string_view key = option.substr(0, option.find('='));
    if (key == option || std::ranges::count(known, key) == 0) break;
    if (!options.emplace(key, option.substr(key.size() + 1)).second)
      return BadInput(key, " is given twice");
    text = text.substr(0, comma);
  }
  return options;
}

absl::StatusOr<search::SearchLimits> LimitsIn(GivenOptions& options) {
  std::optional<int> visits;
  std::optional<double> seconds;
  std::optional<int> ply;
  if (options.contains("visits") &&
      !absl::SimpleAtoi(options["visits"], &visits.emplace()))
    return OutOfRange("visits", options["visits"], 1, kMaxVisits);
  if (options.contains("seconds") &&
      !absl::SimpleAtod(options["seconds"], &seconds.emplace()))
    return BadSeconds(options["seconds"]);
  if (options.contains("ply") &&
      !absl::SimpleAtoi(options["ply"], &ply.emplace()))
    return OutOfRange("ply", options["ply"], 0, kMaxPly);
  return MakeSearchLimits(visits, seconds, ply);
}

absl::Status ReadConstant(GivenOptions& options, std::string_view key,
                          float least, float& constant) {
  constexpr float kMost = 100;
  if (!options.contains(key) || (absl::SimpleAtof(options[key], &constant) &&
                                 constant >= least && constant <= kMost))
    return absl::OkStatus();
  return BadInput(key, " is '", options[key], "', but must be a number from ",
                  least, " to ", kMost);
}

absl::StatusOr<PlayerSpec> ParseNetworkSpec(std::string_view model,
                                            GivenOptions options) {
  PlayerSpec spec = {.source = std::string(model),
                     .limits_given = options.contains("visits") ||
                                     options.contains("seconds") ||
                                     options.contains("ply"),
                     .puct_given = options.contains("cpuct") ||
                                   options.contains("temperature")};
  SPAR_ASSIGN_OR_RETURN(spec.limits, LimitsIn(options));
  spec.puct.even_for_nnue = spec.puct_given;
  SPAR_RETURN_IF_ERROR(
      ReadConstant(options, "cpuct", 0, spec.puct.exploration));
  SPAR_RETURN_IF_ERROR(ReadConstant(options, "temperature", 0.1F,
                                    spec.puct.tree.policy_temperature));
  return spec;
}

bool IsOfKind(std::string_view text, const PlayerKind& kind) {
  if (kind.takes_command) return text.starts_with(absl::StrCat(kind.name, ":"));
  return text.substr(0, text.find(',')) == kind.name;
}

absl::StatusOr<PlayerSpec> ParseKind(std::string_view text,
                                     const PlayerKind& kind) {
  const auto& [option, least, usual, most] = kind.depth;
  PlayerSpec spec = {.kind = &kind, .depth = usual};
  if (text == kind.name) return spec;
  text.remove_prefix(kind.name.size() + 1);
  if (kind.takes_command) return PlayerSpec{&kind, std::string(text)};
  if (option.empty()) return BadInput(kind.name, " takes no options but name=");
  if (!absl::ConsumePrefix(&text, absl::StrCat(option, "="))) {
    return BadInput("the only option of ", kind.name, " is ", option,
                    "=N, which name= may follow");
  }
  if (!absl::SimpleAtoi(text, &spec.depth) || spec.depth < least ||
      spec.depth > most)
    return OutOfRange(option, text, least, most);
  return spec;
}

// Null for a network.
const PlayerKind* KindOf(std::string_view text) {
  if (IsOfKind(text, kRandomKind)) return &kRandomKind;
  for (const EngineModule& module : EngineModules()) {
    for (const PlayerKind& kind : module.players) {
      if (IsOfKind(text, kind)) return &kind;
    }
  }
  return nullptr;
}

}  // namespace

absl::StatusOr<PlayerSpec> ParsePlayerSpec(std::string_view text) {
  const PlayerKind* kind = KindOf(text);
  std::string_view rest = text;
  SPAR_ASSIGN_OR_RETURN(GivenOptions options,
                        kind == nullptr ? TakeOptions(rest, kNetworkOptions)
                                        : TakeOptions(rest, kKindOptions));
  SPAR_ASSIGN_OR_RETURN(PlayerSpec spec, kind == nullptr
                                             ? ParseNetworkSpec(rest, options)
                                             : ParseKind(rest, *kind));
  spec.name = options.contains("name") ? options["name"] : text;
  if (spec.name.empty()) return BadInput("name is empty");
  return spec;
}

absl::Status CheckNoUnknownOption(
    const PlayerSpec& spec,
    absl::FunctionRef<bool(std::string_view)> is_model) {
  const std::string_view source = spec.source;
  const size_t last = source.rfind(',');
  for (size_t comma = source.find(','); comma != std::string_view::npos;
       comma = source.find(',', comma + 1)) {
    if (!is_model(source.substr(0, comma))) continue;
    return BadInput("'", source.substr(last + 1),
                    "' is no option of a player, which are ",
                    absl::StrJoin(kNetworkOptions, "=, "), "=");
  }
  return absl::OkStatus();
}

absl::StatusOr<search::SearchLimits> MakeSearchLimits(
    std::optional<int> visits, std::optional<double> seconds,
    std::optional<int> ply) {
  search::SearchLimits limits;
  if (seconds) {
    const bool in_range = *seconds > 0 && *seconds <= kMaxSeconds;
    if (!in_range) return BadSeconds(absl::StrCat(*seconds));
    limits = {.visits = search::SearchLimits::kEndless,
              .time = absl::Seconds(*seconds)};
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
