// The players fill a row of 25 points in turn, and whoever has the middle wins.
// The variable FAULT names a promise to break, from the third move on.

#include <cstdlib>
#include <memory>
#include <thread>

#include "spar/game.h"

using namespace spar::game;  // NOLINT(google-build-using-namespace)

namespace {

bool Has(const std::string& fault) {
  const char* chosen = std::getenv("FAULT");
  return chosen != nullptr && fault == chosen;
}

}  // namespace

class Position {
 public:
  static Spec Describe() {
    if (Has("load")) std::abort();
    Spec spec;
    spec.name = Has("built-in") ? "go9" : "faulty";
    spec.rows = Has("rows") ? 99 : 1;
    spec.columns = 25;
    spec.planes = 2;
    spec.point_moves = 1;
    spec.max_length = 25;
    spec.symmetries = {spec.LeftToRight()};
    if (Has("permutation")) spec.symmetries[0].planes = {0, 0};
    if (Has("setting")) spec.settings = {"training.speed=9"};
    return spec;
  }

  Turn ToMove() const {
    if (played_ >= 25 && !Has("endless")) return Turn::kOver;
    if (Breaks("chances")) return Turn::kDice;
    return played_ % 2 == 0 ? Turn::kFirst : Turn::kSecond;
  }

  void ListMoves(MoveList& moves) const {
    if (Breaks("stuck")) return;
    for (int point = 0; point < 25; ++point) {
      if (row_[point] != '.' && played_ < 25) continue;
      moves.Add(point);
      if (Breaks("repeat")) moves.Add(point);
    }
    if (Breaks("outside")) moves.Add(25);
  }

  void Play(Move move) {
    if (Breaks("crash")) std::abort();
    while (Breaks("hang")) std::this_thread::yield();
    if (Breaks("shared")) ++*shared_;
    static int calls = 0;
    if (Breaks("random") && ++calls == 1) ++played_;
    row_[move] = played_++ % 2 == 0 ? 'X' : 'o';
  }

  int Result() const {
    if (Has("result")) return 7;
    const bool first = row_[Has("symmetry") ? 0 : 12] == 'X';
    return first != Has("other rules") ? 1 : -1;
  }

  void Encode(Inputs& inputs) const {
    for (int point = 0; point < 25; ++point) {
      inputs.Set(0, point, row_[point] == (played_ % 2 == 0 ? 'X' : 'o'));
      inputs.Set(1, point, row_[point] == (played_ % 2 == 0 ? 'o' : 'X'));
    }
    if (*shared_ > 0 || Has("other encoding"))
      inputs.Set(0, 12), inputs.Set(1, 12);
    if (Breaks("plane")) inputs.Set(2, 0);
  }

  std::string MoveName(Move move) const {
    if (Breaks("spaces")) return "a b";
    return Breaks("names") ? "same" : std::to_string(move + 1);
  }

  int PolicyIndex(Move move) const {
    return Breaks("index") ? 0 : static_cast<int>(move);
  }

  double Chance(Move /*roll*/) const { return 0.5; }

  std::optional<int> Solve() const {
    return Breaks("solve") ? std::optional(0) : std::nullopt;
  }

 private:
  bool Breaks(const std::string& fault) const {
    return played_ >= 2 && Has(fault);
  }

  std::string row_ = std::string(25, '.');
  int played_ = 0;
  std::shared_ptr<int> shared_ = std::make_shared<int>(0);
};

SPAR_GAME(Position)
