#include "games/plugin/plugin_game.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "games/check/check_game.h"
#include "games/plugin/own_records.h"
#include "games/plugin/plugin_state.h"
#include "games/plugin/spec.h"
#include "games/survey.h"

namespace spar::plugin {
namespace {

class PluginGame final : public Game,
                         public std::enable_shared_from_this<PluginGame> {
 public:
  PluginGame(const spar_game& rules, std::vector<Symmetry> symmetries)
      : rules_(rules),
        encoding_(EncodingOf(rules)),
        symmetries_(std::move(symmetries)),
        own_records_(rules) {}

  std::string name() const override { return rules_.name; }
  std::string_view family() const override { return rules_.name; }
  std::string trained_as() const override {
    return absl::StrFormat("%s,fingerprint=%06x-%06x", rules_.name,
                           survey().rules >> 40, survey().encoding >> 40);
  }

  absl::Status CheckSound() const override {
    std::call_once(checked_, [this] {
      const absl::Status status =
          CheckGame([this] { return shared_from_this(); },
                    {.games = 200, .moves = 5000})
              .status();
      if (!status.ok()) soundness_ = BadInput(name(), ": ", status.message());
    });
    return soundness_;
  }

  std::vector<std::string> settings() const override {
    if (rules_.settings == nullptr) return {};
    return absl::StrSplit(rules_.settings, '\n', absl::SkipWhitespace());
  }

  const Encoding& encoding() const override { return encoding_; }
  std::span<const Symmetry> symmetries() const override { return symmetries_; }
  int max_legal_moves() const override { return MaxMovesOf(rules_); }
  int max_length() const override { return rules_.max_length; }

  std::unique_ptr<State> Start() const override {
    return std::make_unique<PluginState>(rules_);
  }

  absl::StatusOr<std::unique_ptr<State>> ParsePosition(
      std::string_view text) const override {
    auto state = std::make_unique<PluginState>(rules_);
    SPAR_RETURN_IF_ERROR(state->PlayNamed(text).status());
    return state;
  }

  std::vector<Move> RandomOpening(Random& random) const override {
    if (rules_.opening != nullptr) return OwnOpening(random());
    // Enough random moves for a thousand openings, but no great part of a game.
    // Dice vary the games by themselves.
    if (survey().has_dice) return {};
    const double wanted =
        std::log(1000) / std::log(std::max(survey().branching, 2.0));
    const double length = std::ceil(std::min(wanted, survey().length / 4));
    PluginState state(rules_);
    std::vector<Move> opening;
    while (static_cast<double>(opening.size()) < length) {
      const std::span<const Move> moves = state.Listed();
      const Move move = moves[random.Below(static_cast<int>(moves.size()))];
      state.Play(move);
      if (KnownResult(state)) break;
      opening.push_back(move);
    }
    return opening;
  }

  float Value(const Outcome& outcome) const override {
    return outcome.chances[0] - outcome.chances[2];
  }

  std::string FormatRecord(const Transcript& transcript) const override {
    return rules_.write_record != nullptr
               ? own_records_.Write(*this, transcript)
               : Game::FormatRecord(transcript);
  }
  const RecordFormat& record_format() const override {
    return rules_.write_record != nullptr ? own_records_
                                          : Game::record_format();
  }

 private:
  // Not at once, as it plays the game, which may yet prove unsound.
  const Survey& survey() const {
    std::call_once(surveyed_, [this] { survey_ = SurveyGame(*this); });
    return survey_;
  }

  std::vector<Move> OwnOpening(uint64_t seed) const {
    std::vector<Move> opening(max_length());
    opening.resize(std::clamp(
        rules_.opening(seed, opening.data(), max_length()), 0, max_length()));
    return opening;
  }

  const spar_game& rules_;
  Encoding encoding_;
  std::vector<Symmetry> symmetries_;
  OwnRecords own_records_;
  mutable std::once_flag surveyed_;
  mutable Survey survey_;
  mutable std::once_flag checked_;
  mutable absl::Status soundness_;
};

}  // namespace

absl::StatusOr<std::shared_ptr<const Game>> MakePluginGame(
    const spar_game& rules) {
  SPAR_RETURN_IF_ERROR(CheckSpec(rules));
  SPAR_ASSIGN_OR_RETURN(std::vector<Symmetry> symmetries, SymmetriesOf(rules));
  return std::make_shared<PluginGame>(rules, std::move(symmetries));
}

}  // namespace spar::plugin
