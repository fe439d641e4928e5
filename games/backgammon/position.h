#ifndef SPAR_GAMES_BACKGAMMON_POSITION_H_
#define SPAR_GAMES_BACKGAMMON_POSITION_H_

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "games/backgammon/board.h"
#include "games/backgammon/rules.h"
#include "games/game.h"

namespace spar::backgammon {

// The points of the first player and of the second.
using Score = std::array<int, 2>;

// The sure outcome of winning so many points, or if negative of losing them.
Outcome Worth(int points);

// A game for money, or a match, in progress. Rolls and plays alternate. Each
// game of a match is a round, and begins with an opening roll.
class Position final : public State {
 public:
  // Before the opening roll.
  explicit Position(const Rules& rules, const Score& score = {});
  // With `roller` about to roll, or over if a side has borne off all its
  // checkers.
  Position(const Rules& rules, const Board& board, Turn roller = Turn::kFirst,
           const Score& score = {});

  const Rules& rules() const { return rules_; }
  // As the viewer sees it. A finished game's stays until the next opening
  // roll, and its viewer is the loser.
  const Board& board() const { return board_; }
  // The higher die first, while a player is to move.
  Dice dice() const { return dice_; }
  const Score& score() const { return score_; }
  // What it costs to give up the game in progress: the most that `loser` could
  // still lose with the dice as they lie, and at least 1.
  int PointsConcededBy(Turn loser) const;

  std::unique_ptr<State> Clone() const override;
  void CopyFrom(const State& other) override;
  Turn turn() const override;
  Turn viewer() const override { return roller_; }
  std::span<Move> LegalMoves(std::span<Move> moves) const override;
  bool IsLegal(Move move) const override;
  float Chance(Move move) const override;
  // Before a roll in the bear-off.
  std::optional<Outcome> ExactResult() const override;
  bool racing() const override { return under_way() && !InContact(board_); }
  void Play(Move move) override;
  // A match counts as a single game to its winner. The outcome's score is the
  // first player's lead in points.
  Outcome Result() const override;
  bool in_match() const override { return rules_.match_length > 0; }
  std::optional<Outcome> RoundResult() const override;
  OutcomeSet RuledOut() const override;
  void Encode(std::span<PointBits> points,
              std::span<float> globals) const override;
  int PolicyIndex(Move /*move*/) const override { return 0; }
  std::string FormatMove(Move move) const override;
  absl::StatusOr<Move> ParseMove(std::string_view text) const override;
  // The position ID, and after a colon the dice if they are rolled.
  std::optional<std::string> FormatPosition() const override;
  // From the side of the player on roll, whose checkers are X.
  std::string Diagram() const override;
  const BoardView& view() const override;

 private:
  enum class Phase : uint8_t { kOpeningRoll, kRoll, kPlay, kOver };

  bool under_way() const {
    return phase_ == Phase::kRoll || phase_ == Phase::kPlay;
  }
  void Roll(Dice dice);
  void PassTheDice();
  void EndGameIfOver();

  Rules rules_;
  Board board_;
  Turn roller_ = Turn::kFirst;
  Phase phase_ = Phase::kOpeningRoll;
  bool may_roll_again_ = false;
  Dice dice_;
  int plays_ = 0;  // In this game.
  Score score_;
  int just_won_ = 0;  // By the first player, if the last move ended a game.
};

}  // namespace spar::backgammon

#endif  // SPAR_GAMES_BACKGAMMON_POSITION_H_
