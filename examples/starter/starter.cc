// A game for Spar: noughts and crosses, until you change it. spar/game.h says
// what each member must do, and lists those that you may add.
//
//   c++ -std=c++17 -O2 -shared -fPIC starter.cc -o starter.so
//   spar check-game starter.so
//   spar train starter.so --minutes 1

#include <algorithm>
#include <array>
#include <string>

#include "spar/game.h"

using namespace spar::game;  // NOLINT(google-build-using-namespace)

// A move is the number of a point.
class Position {
 public:
  static Spec Describe() {
    Spec spec;
    spec.name = "starter";
    spec.rows = 3;
    spec.columns = 3;
    spec.planes = 2;
    spec.point_moves = 1;
    spec.symmetries = {spec.LeftToRight(), spec.Transpose()};
    return spec;
  }

  Turn ToMove() const {
    if (Result() != 0 || std::count(board_.begin(), board_.end(), 0) == 0)
      return Turn::kOver;
    return mover_ == 1 ? Turn::kFirst : Turn::kSecond;
  }

  void ListMoves(MoveList& moves) const {
    for (int point = 0; point < 9; ++point) {
      if (board_[point] == 0) moves.Add(point);
    }
  }

  void Play(Move move) {
    board_[move] = mover_;
    mover_ = -mover_;
  }

  int Result() const {
    constexpr int kLines[8][3] = {{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6},
                                  {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}};
    for (const auto& line : kLines) {
      const int sum = board_[line[0]] + board_[line[1]] + board_[line[2]];
      if (sum == 3 || sum == -3) return sum / 3;
    }
    return 0;
  }

  // The mover's marks, and then the opponent's.
  void Encode(Inputs& inputs) const {
    for (int point = 0; point < 9; ++point) {
      inputs.Set(0, point, board_[point] == mover_);
      inputs.Set(1, point, board_[point] == -mover_);
    }
  }

  std::string MoveName(Move move) const {
    return {"abc"[move % 3], "321"[move / 3]};
  }

 private:
  // 1 stands for the first player, and -1 for the second.
  std::array<int, 9> board_ = {};
  int mover_ = 1;
};

SPAR_GAME(Position)
