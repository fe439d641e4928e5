#ifndef SPAR_GAMES_PLUGIN_PLUGIN_STATE_H_
#define SPAR_GAMES_PLUGIN_PLUGIN_STATE_H_

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "games/game.h"
#include "spar/game.h"

namespace spar::plugin {

// The network needs a board, a global and a move at each point, so it gets one
// of each that the game lacks. Its last plane is 1 at every point.
Encoding EncodingOf(const spar_game& rules);

int MaxMovesOf(const spar_game& rules);

// Collects what a plug-in says.
inline spar_game_text Into(std::string& text) {
  return {[](void* to, const char* more) {
            static_cast<std::string*>(to)->append(more);
          },
          &text};
}

// A position of a plug-in's game. Where the plug-in would lead Spar out of
// bounds, it throws BrokenPromise.
class PluginState final : public State {
 public:
  // At the start. `rules` must last for ever.
  explicit PluginState(const spar_game& rules);
  PluginState(const PluginState& other);
  PluginState& operator=(const PluginState&) = delete;
  ~PluginState() override { rules_.destroy(position_); }

  const spar_game& rules() const { return rules_; }
  const void* position() const { return position_; }
  // The last roll since a player moved, if there was one.
  const std::string& roll() const { return roll_; }
  // As the plug-in numbers them.
  int OwnPolicyIndex(Move move) const;

  std::unique_ptr<State> Clone() const override;
  void CopyFrom(const State& other) override;
  Turn turn() const override { return cut_short() ? Turn::kOver : turn_; }
  Turn viewer() const override;
  bool cut_short() const override {
    return turn_ != Turn::kOver && length_ >= rules_.max_length;
  }
  std::span<Move> LegalMoves(std::span<Move> moves) const override;
  bool IsLegal(Move move) const override;
  float Chance(Move move) const override;
  std::optional<Outcome> ExactResult() const override;
  std::span<Move> PerfectMoves(std::span<Move> moves) const override;
  void Play(Move move) override;
  Outcome Result() const override;
  void Encode(std::span<PointBits> points,
              std::span<float> globals) const override;
  int PolicyIndex(Move move) const override;
  std::string FormatMove(Move move) const override;
  absl::StatusOr<Move> ParseMove(std::string_view text) const override;
  std::optional<std::string> Answer(const std::string& command) const override;
  std::string Diagram() const override;
  const BoardView& view() const override;

  // Plays moves and rolls by their names, with spaces between.
  absl::StatusOr<std::vector<Move>> PlayNamed(std::string_view names);

  // Valid until this thread's next call, for any position.
  std::span<const Move> Listed() const;

 private:
  void AskTurn();

  const spar_game& rules_;
  void* position_;
  Turn turn_ = Turn::kOver;
  Turn last_mover_ = Turn::kSecond;
  int length_ = 0;
  int rolls_ = 0;  // At a chance turn, if they are all as likely.
  std::string roll_;
};

}  // namespace spar::plugin

#endif  // SPAR_GAMES_PLUGIN_PLUGIN_STATE_H_
