#include "configs/run_config.h"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "configs/anchor_name.h"
#include "configs/built_in.h"
#include "configs/config_draft.h"
#include "configs/suggested_config.h"
#include "games/formats/text.h"
#include "games/plugin/loader.h"
#include "games/registry.h"
#include "net/model/grow.h"

namespace spar::configs {
namespace {

absl::StatusOr<ConfigDraft> ParseBuiltIn(const BuiltInConfig& config) {
  return ConfigDraft::Parse(config.text,
                            absl::StrCat("configs/", config.name, ".txtpb"));
}

// Of the configs named after a game of this family, the nearest in board size.
const BuiltInConfig* NearestConfig(const Game& game) {
  const BuiltInConfig* nearest = nullptr;
  int least_distance = std::numeric_limits<int>::max();
  for (const BuiltInConfig& config : BuiltInConfigs()) {
    const auto other = MakeGame(config.name);
    if (!other.ok() || (*other)->family() != game.family()) continue;
    if (config.name == game.name()) return &config;
    // A smaller board's config has too small a network, so it comes last.
    const int gap = (*other)->encoding().points() - game.encoding().points();
    const int distance = std::abs(gap) + (gap < 0 ? 1 << 20 : 0);
    if (distance < least_distance) {
      least_distance = distance;
      nearest = &config;
    }
  }
  return nearest;
}

absl::StatusOr<ConfigDraft> DraftForGame(const Game& game) {
  const BuiltInConfig* nearest = NearestConfig(game);
  SPAR_ASSIGN_OR_RETURN(ConfigDraft draft, nearest != nullptr
                                               ? ParseBuiltIn(*nearest)
                                               : SuggestConfig(game));
  SPAR_RETURN_IF_ERROR(draft.Set("game=" + game.name()));
  return draft;
}

absl::StatusOr<ConfigDraft> FindDraft(std::string_view argument,
                                      const std::optional<std::string>& text) {
  if (text) return ConfigDraft::Parse(*text, std::string(argument));
  if (IsConfigFile(argument)) return ReadDraft(argument);
  std::vector<std::string_view> names;
  for (const BuiltInConfig& config : BuiltInConfigs()) {
    if (config.name == argument && !plugin::PathGivenFor(argument))
      return ParseBuiltIn(config);
    names.push_back(config.name);
  }
  const auto game = MakeGame(argument);
  if (game.ok()) return DraftForGame(**game);
  return absl::InvalidArgumentError(absl::StrCat(
      "\"", argument, "\" is not a .txtpb file, a built-in config (",
      absl::StrJoin(names, ", "), ") or a game: ", game.status().message()));
}

absl::Status CheckStage(const ConfigDraft& draft, const v1::Config& config,
                        int index, const Game& game) {
  const std::string path = absl::StrCat("networks[", index, "]");
  const net::Architecture architecture = ArchitectureOf(config.networks(index));
  if (const absl::Status sizes = net::CheckArchitecture(architecture);
      !sizes.ok()) {
    const std::string problem = absl::StrCat(path, ".", sizes.message());
    return draft.Refuse({problem.substr(0, problem.find(' ')), path}, problem);
  }
  if (architecture.nnue && !game.suits_alpha_beta()) {
    return draft.Refuse({path + ".nnue", "game"},
                        absl::StrCat(path, " is an NNUE, but ", game.name(),
                                     " has no alpha-beta search"));
  }
  const std::string start = path + ".from_games";
  const int64_t from_games = config.networks(index).from_games();
  if (index == 0) {
    return from_games == 0 ? absl::OkStatus()
                           : draft.Refuse({start}, start + " must be 0");
  }
  const v1::NetworkStage& before = config.networks(index - 1);
  const std::string before_path = absl::StrCat("networks[", index - 1, "]");
  if (from_games > 0 && from_games <= before.from_games()) {
    return draft.Refuse(
        {start, before_path + ".from_games"},
        absl::StrCat(start, " is ", from_games, ", but must be above the ",
                     before.from_games(), " of the stage before"));
  }
  absl::Status growth = CheckGrowth(ArchitectureOf(before), architecture, game);
  if (growth.ok()) return growth;
  return draft.Refuse({path, before_path},
                      absl::StrCat(path, ": ", growth.message()));
}

absl::Status CheckAnchors(const ConfigDraft& draft,
                          const v1::RatingConfig& rating) {
  constexpr int kMaxAnchors = 32;
  if (rating.anchors_size() > kMaxAnchors) {
    return draft.Refuse(
        {"rating.anchors"},
        absl::StrCat("rating.anchors has more than ", kMaxAnchors, " names"));
  }
  for (int i = 0; i < rating.anchors_size(); ++i) {
    const std::string& name = rating.anchors(i);
    const std::string path = absl::StrCat("rating.anchors[", i, "]");
    if (const absl::Status status = CheckAnchorName(name); !status.ok())
      return draft.Refuse({path}, absl::StrCat(path, ": ", status.message()));
    if (std::ranges::count(rating.anchors(), name) > 1) {
      return draft.Refuse({"rating.anchors"},
                          absl::StrCat("rating.anchors has ", name, " twice"));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::Config> Finish(ConfigDraft draft,
                                  std::span<const std::string> settings) {
  for (const std::string& setting : settings) {
    SPAR_RETURN_IF_ERROR(draft.Set(setting));
  }
  SPAR_ASSIGN_OR_RETURN(v1::Config config, draft.Finish());
  if (config.game().empty()) {
    return draft.Refuse({"game"}, "game is not set; add game: \"GAME\"");
  }
  const auto game = MakeGame(config.game());
  if (!game.ok()) {
    return draft.Refuse({"game"},
                        absl::StrCat("game: ", game.status().message()));
  }
  SPAR_RETURN_IF_ERROR((*game)->CheckSound());
  config.set_game((*game)->trained_as());
  for (int i = 0; i < config.networks_size(); ++i) {
    SPAR_RETURN_IF_ERROR(CheckStage(draft, config, i, **game));
  }
  if (config.self_play().search() == v1::SelfPlayConfig::PUCT &&
      (*game)->encoding().policy_size() == 0) {
    return draft.Refuse(
        {"self_play.search", "game"},
        absl::StrCat("self_play.search is PUCT, but the network of ",
                     config.game(), " has no policy"));
  }
  if (config.gate().elo1() <= config.gate().elo0()) {
    return draft.Refuse({"gate.elo1", "gate.elo0"},
                        absl::StrCat("gate.elo1 is ", config.gate().elo1(),
                                     ", but must be above gate.elo0 (",
                                     config.gate().elo0(), ")"));
  }
  SPAR_RETURN_IF_ERROR(CheckAnchors(draft, config.rating()));
  return config;
}

}  // namespace

bool IsConfigFile(std::string_view argument) {
  return argument.ends_with(".txtpb") ||
         (argument.find('/') != std::string_view::npos &&
          !MakeGame(argument).ok());
}

absl::StatusOr<std::string> ReadConfigText(const Path& path) {
  constexpr int64_t kMaxConfigBytes = 1 << 20;
  SPAR_ASSIGN_OR_RETURN(const std::string bytes,
                        ReadFile(path, kMaxConfigBytes));
  return FromUtf16(bytes).value_or(bytes);
}

absl::StatusOr<ConfigDraft> ReadDraft(const Path& path) {
  SPAR_ASSIGN_OR_RETURN(const std::string text, ReadConfigText(path));
  return ConfigDraft::Parse(text, path.string());
}

absl::StatusOr<v1::Config> NewRunConfig(
    std::string_view argument, std::span<const std::string> settings,
    const std::optional<std::string>& text) {
  SPAR_ASSIGN_OR_RETURN(ConfigDraft draft, FindDraft(argument, text));
  return Finish(std::move(draft), settings);
}

std::optional<std::string> GpuConfigFor(std::string_view argument) {
  const auto game = MakeGame(argument);
  const BuiltInConfig* nearest = game.ok() ? NearestConfig(**game) : nullptr;
  if (nearest == nullptr) return std::nullopt;
  // An NNUE plays on the CPU, whatever else there is.
  const absl::StatusOr<v1::Config> usual = NewRunConfig(nearest->name, {});
  if (usual.ok() && usual->networks(0).nnue()) return std::nullopt;
  std::string name = absl::StrCat(nearest->name, "-gpu");
  if (std::ranges::count(BuiltInConfigs(), name, &BuiltInConfig::name) == 0)
    return std::nullopt;
  return name;
}

absl::StatusOr<v1::Config> NewRunConfigForGpu(
    std::string_view argument, std::span<const std::string> settings) {
  std::vector<std::string> all = {absl::StrCat("game=", argument)};
  all.insert(all.end(), settings.begin(), settings.end());
  return NewRunConfig(GpuConfigFor(argument).value(), all);
}

absl::StatusOr<v1::Config> ResumedConfig(
    const Path& stored, std::string_view argument,
    std::span<const std::string> settings,
    const std::optional<std::string>& text) {
  // The other settings are meant for the stored config, and may not fit this.
  std::vector<std::string> game_settings;
  for (const std::string& setting : settings) {
    if (setting.starts_with("game=")) game_settings.push_back(setting);
  }
  SPAR_ASSIGN_OR_RETURN(const v1::Config asked,
                        NewRunConfig(argument, game_settings, text));
  SPAR_ASSIGN_OR_RETURN(const ConfigDraft draft, ReadDraft(stored));
  SPAR_ASSIGN_OR_RETURN(const v1::Config before, Finish(draft, {}));
  if (asked.game() != before.game()) {
    return absl::FailedPreconditionError(absl::StrCat(
        stored.parent_path().string(), " is a run of ", before.game(),
        ", not of ", asked.game(), "; choose another --dir"));
  }
  return Finish(draft, settings);
}

absl::StatusOr<v1::Config> StoredConfig(const Path& stored) {
  SPAR_ASSIGN_OR_RETURN(const ConfigDraft draft, ReadDraft(stored));
  return draft.Finish();
}

// Tries a trunk on one block, which has the same widths and is quick to make.
absl::Status CheckGrowth(net::Architecture from, net::Architecture to,
                         const Game& game) {
  if (to.blocks < from.blocks) {
    return absl::InvalidArgumentError(
        absl::StrCat("a growing network cannot shrink blocks from ",
                     from.blocks, " to ", to.blocks));
  }
  if (!from.IsMlpFor(game.encoding()) && !to.nnue) from.blocks = to.blocks = 1;
  Random random(0);
  const net::Model model =
      net::NewModel(game.name(), game.encoding(), from, random);
  return net::GrowModel(model, to, random).status();
}

net::Architecture ArchitectureOf(const v1::NetworkStage& stage) {
  return {.blocks = stage.blocks(),
          .channels = stage.channels(),
          .pool_every = stage.pool_every(),
          .pool_channels = stage.pool_channels(),
          .policy_channels = stage.policy_channels(),
          .value_channels = stage.value_channels(),
          .value_hidden = stage.value_hidden(),
          .nnue = stage.nnue()};
}

v1::NetworkStage StageOf(const net::Architecture& architecture) {
  v1::NetworkStage stage;
  stage.set_blocks(architecture.blocks);
  stage.set_channels(architecture.channels);
  stage.set_pool_every(architecture.pool_every);
  stage.set_pool_channels(architecture.pool_channels);
  stage.set_policy_channels(architecture.policy_channels);
  stage.set_value_channels(architecture.value_channels);
  stage.set_value_hidden(architecture.value_hidden);
  stage.set_nnue(architecture.nnue);
  return stage;
}

net::TrainerOptions TrainerOptionsOf(const v1::TrainingConfig& training) {
  const v1::LossWeights& weights = training.loss_weights();
  net::TrainerOptions options;
  options.weights = {.policy = weights.policy(),
                     .reply = weights.reply(),
                     .value = weights.value(),
                     .score = weights.score(),
                     .ownership = weights.ownership()};
  options.weight_decay = training.weight_decay();
  options.max_gradient_norm = training.max_gradient_norm();
  if (training.optimizer() == v1::TrainingConfig::SGD)
    options.rule = net::UpdateRule::kSgd;
  return options;
}

}  // namespace spar::configs
