// Pig, to 20 points: no board, dice, and several moves in a turn.

#include <array>

#include "spar/game.h"

using namespace spar::game;  // NOLINT(google-build-using-namespace)

class Position {
 public:
  static Spec Describe() {
    Spec spec;
    spec.name = "pig";
    spec.globals = 3;
    spec.other_moves = 2;
    return spec;
  }

  Turn ToMove() const {
    if (scores_[0] >= kGoal || scores_[1] >= kGoal) return Turn::kOver;
    if (rolling_) return Turn::kDice;
    return mover_ == 0 ? Turn::kFirst : Turn::kSecond;
  }

  void ListMoves(MoveList& moves) const {
    for (int i = 0; i < (rolling_ ? 6 : 2); ++i) moves.Add(i);
  }

  void Play(Move move) {
    if (!rolling_ && move == kRoll) {
      rolling_ = true;
    } else if (rolling_ && move > 0) {
      held_ += static_cast<int>(move) + 1;
      rolling_ = false;
    } else {
      if (!rolling_) scores_[mover_] += held_;
      held_ = 0;
      mover_ = 1 - mover_;
      rolling_ = true;
    }
  }

  int Result() const { return scores_[0] >= kGoal ? 1 : -1; }

  void Encode(Inputs& inputs) const {
    inputs.SetGlobal(0, 1.0 * scores_[mover_] / kGoal);
    inputs.SetGlobal(1, 1.0 * scores_[1 - mover_] / kGoal);
    inputs.SetGlobal(2, 1.0 * held_ / kGoal);
  }

  std::string MoveName(Move move) const {
    if (rolling_) return std::to_string(move + 1);
    return move == kRoll ? "roll" : "hold";
  }

 private:
  static constexpr int kGoal = 20;
  static constexpr Move kRoll = 0;

  std::array<int, 2> scores_ = {};
  int mover_ = 0;
  int held_ = 0;
  bool rolling_ = true;
};

SPAR_GAME(Position)
