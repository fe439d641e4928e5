#include "configs/suggested_config.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/status.h"
#include "games/survey.h"

namespace spar::configs {
namespace {

// With no board there is nothing to pool, and width is cheap.
std::string Networks(const Encoding& encoding) {
  if (encoding.points() == 1) {
    return R"(
      networks { blocks: 2 channels: 64 policy_channels: 32 value_channels: 32 }
      networks { blocks: 4 channels: 128 policy_channels: 64 value_channels: 64 })";
  }
  const int policy =
      encoding.policy_planes > 4 || encoding.policy_extras > 4 ? 32 : 16;
  return absl::StrFormat(R"(
      networks { blocks: 4 channels: 32 pool_every: 2 policy_channels: %1$d }
      networks { blocks: 6 channels: 48 pool_every: 2 policy_channels: %1$d }
      networks { blocks: 8 channels: 64 pool_every: 2 policy_channels: 32 value_channels: 32 }
      networks { blocks: 10 channels: 96 pool_every: 2 pool_channels: 32 policy_channels: 32 value_channels: 32 })",
                         policy);
}

// The openings are long and wild, as good play alone would keep to few lines.
// Long games are searched in full only at some moves.
std::string SelfPlay(const Survey& survey) {
  constexpr double kFullySearched = 100;
  const double opening =
      survey.has_dice ? survey.length / 8 : survey.length * 0.6;
  return absl::StrFormat(
      R"(
      self_play {
        simulations: %d  opening_moves: %d  opening_temperature: 3
        cheap_share: %.2f  decided_share: 0.5
      })",
      survey.branching > 40 || survey.has_dice ? 32 : 16,
      std::lround(std::clamp(opening, 1.0, 30.0)),
      std::clamp(1 - (kFullySearched / survey.length), 0.0, 0.6));
}

// A target looks about a quarter of a game ahead.
std::string Training(const Survey& survey) {
  return absl::StrFormat(R"(
      training {
        batch_size: 256  learning_rate: 0.008  warmup_steps: 20  slowdown_steps: 8000
        decay_share: 0.4  final_rate: 0.05  average_steps: 96  average_share: 0.0125
        weight_decay: 0.06  value_lambda: %.2f  reuse: 3  loss_weights { value: 2.4 }
      }
      window { min_positions: 2000 base_positions: 10000 exponent: 0.85 slope: 0.3 }
      gate { compute_share: 0.02 final_share: 0.01 }
      rating { anchors: "random" })",
                         std::clamp(1 - (4 / survey.length), 0.5, 0.95));
}

}  // namespace

absl::StatusOr<ConfigDraft> SuggestConfig(const Game& game) {
  SPAR_RETURN_IF_ERROR(game.CheckSound());
  std::string text;
  if (game.encoding().has_board()) {
    const Survey survey = SurveyGame(game);
    text = Networks(game.encoding()) + SelfPlay(survey) + Training(survey);
  }
  SPAR_ASSIGN_OR_RETURN(
      ConfigDraft draft,
      ConfigDraft::Parse(text, "the config of " + game.name()));
  for (const std::string& setting : game.settings()) {
    if (const absl::Status set = draft.Set(setting); !set.ok())
      return BadInput("the settings of ", game.name(), ": ", set.message());
  }
  return draft;
}

}  // namespace spar::configs
