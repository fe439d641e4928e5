#ifndef SPAR_GAMES_GO_RECKONING_H_
#define SPAR_GAMES_GO_RECKONING_H_

#include <array>
#include <optional>

#include "games/go/area.h"
#include "games/go/bitboard.h"
#include "games/go/board.h"
#include "games/go/rules.h"

namespace spar::go {

// What the count needs of a game's past.
//
// A side's territory and prisoners lead by as much as its area does, once each
// stone put down has cost its owner a point. So both scorings count area, and
// territory scoring charges for the stones until the clean-up.
template <int Words>
class Reckoning {
 public:
  using Cells = Bitboard<Words>;

  explicit Reckoning(Scoring scoring) : scoring_(scoring) {}

  bool cleaning_up() const { return stopped_at_.has_value(); }
  bool stones_cost() const {
    return scoring_ == Scoring::kTerritory && !cleaning_up();
  }
  int placed(Colour colour) const { return placed_[static_cast<int>(colour)]; }
  // What Black has paid, less what White has.
  int black_cost() const { return black_cost_; }

  void AddStone(Colour colour) {
    ++placed_[static_cast<int>(colour)];
    if (stones_cost()) black_cost_ += colour == Colour::kBlack ? 1 : -1;
  }
  void BeginCleanUp(const Board<Words>& board) { stopped_at_ = board; }
  void CancelCleanUp() { stopped_at_.reset(); }

  // The points that count for `colour`.
  Cells Owned(const Board<Words>& board, Colour colour) const {
    Cells owned = Area(board, colour);
    if (scoring_ == Scoring::kArea) return owned;
    owned -= SekiEyes(board, colour);
    if (!cleaning_up()) return owned;
    // A point that was left empty beside a living enemy stone stays neutral.
    const Colour enemy = Opponent(colour);
    const Cells living = stopped_at_->stones(enemy) & Area(board, enemy);
    return owned - stopped_at_->Liberties(living);
  }

 private:
  Scoring scoring_;
  std::array<int, 2> placed_ = {};  // By colour, set-up stones included.
  int black_cost_ = 0;
  std::optional<Board<Words>> stopped_at_;
};

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_RECKONING_H_
