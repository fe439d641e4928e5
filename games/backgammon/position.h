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
#include "games/backgammon/cube.h"
#include "games/backgammon/rules.h"
#include "games/game.h"

namespace spar::backgammon {

// The points of the first player and of the second.
using Score = std::array<int, 2>;

// How a game stands, apart from the board.
struct Standing {
  Score score = {};
  Cube cube = {};
  bool crawford = false;  // Whether this is the Crawford game.
};

// The sure outcome of winning so many points, or if negative of losing them.
Outcome Worth(int points);

// A game for money, or a match, in progress. Rolls and plays alternate, and a
// side that may double decides on that before it rolls. Each game of a match is
// a round, and begins with an opening roll.
class Position final : public State {
 public:
  // Before the opening roll.
  explicit Position(const Rules& rules, const Standing& standing = {});
  // At the start of `roller`'s turn, or over if a side has borne off all its
  // checkers.
  Position(const Rules& rules, const Board& board, Turn roller = Turn::kFirst,
           const Standing& standing = {});

  const Rules& rules() const { return rules_; }
  // Whose turn it is, even while the other side answers its double.
  Turn roller() const { return roller_; }
  // As the roller sees it. A finished game's stays until the next opening
  // roll, and its roller is the loser.
  const Board& board() const { return board_; }
  // The higher die first. Zeros unless they are to be played.
  Dice dice() const { return phase_ == Phase::kPlay ? dice_ : Dice(); }
  // Whether a double awaits its answer.
  bool doubled() const { return phase_ == Phase::kAnswer; }
  const Standing& standing() const { return standing_; }
  const Score& score() const { return standing_.score; }
  // Whether the game that has just ended did so by a drop.
  bool dropped() const { return dropped_; }
  // What it costs to give up the game in progress: the most that `loser` could
  // still lose with the dice and the cube as they lie, and at least 1.
  int PointsConcededBy(Turn loser) const;
  // As Game::RoundUtility.
  double UtilityOf(const Position& leaf, const Outcome& outcome) const;

  std::unique_ptr<State> Clone() const override;
  void CopyFrom(const State& other) override;
  Turn turn() const override;
  Turn viewer() const override { return doubled() ? Other(roller_) : roller_; }
  std::span<Move> LegalMoves(std::span<Move> moves) const override;
  bool IsLegal(Move move) const override;
  float Chance(Move move) const override;
  // Before a roll in the bear-off.
  std::optional<Outcome> ExactResult() const override;
  bool Hits(Move play) const override;
  bool racing() const override { return under_way() && !InContact(board_); }
  std::optional<int> stake() const override;
  std::optional<CubeDecision> cube_decision() const override;
  // Before any roll it also takes what people do against the rules: kDouble by
  // a side that may not double, and kBeaver.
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
  // With a cube, the position ID and the match ID. Those cannot tell that the
  // roller has already chosen not to double.
  std::optional<std::string> FormatInFull() const override;
  // From the side of the player on roll, whose checkers are X.
  std::string Diagram() const override;
  const BoardView& view() const override;

 private:
  enum class Phase : uint8_t {
    kOpeningRoll,
    kDouble,  // Or not.
    kAnswer,
    kRoll,
    kPlay,
    kOver
  };

  bool under_way() const {
    return phase_ != Phase::kOpeningRoll && phase_ != Phase::kOver;
  }
  Stakes stakes() const;
  // For a single game, a gammon or a backgammon: 1, 2 or 3.
  int PointsFor(int kind) const;
  void Roll(Dice dice);
  void UseCube(Move action);
  void PassTheDice();
  void BeginTurn();
  // The roller loses.
  void EndGame(int kind);

  Rules rules_;
  Board board_;
  Turn roller_ = Turn::kFirst;
  Phase phase_ = Phase::kOpeningRoll;
  bool may_roll_again_ = false;
  bool dropped_ = false;
  Dice dice_;
  int plays_ = 0;  // In this game.
  Standing standing_;
  // By the first player, if the last move ended a game: its kind and its
  // points.
  int kind_won_ = 0;
  int points_won_ = 0;
};

}  // namespace spar::backgammon

#endif  // SPAR_GAMES_BACKGAMMON_POSITION_H_
