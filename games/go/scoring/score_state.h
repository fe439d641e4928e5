#ifndef SPAR_GAMES_GO_SCORING_SCORE_STATE_H_
#define SPAR_GAMES_GO_SCORING_SCORE_STATE_H_

#include <array>
#include <optional>

#include "games/go/bitboard.h"
#include "games/go/board.h"
#include "games/go/rules.h"
#include "games/go/scoring/area.h"
#include "games/go/scoring/territory.h"

namespace spar::go {

// What the count needs of a game's past.
//
// A side's territory and prisoners lead by as much as its area does, once each
// stone put down has cost its owner a point. So both scorings count area, and
// territory scoring charges for the stones until the clean-up.
template <int Words>
class ScoreState {
 public:
  using Cells = Bitboard<Words>;

  explicit ScoreState(Scoring scoring) : scoring_(scoring) {}

  bool cleaning_up() const { return stopped_at_.has_value(); }
  bool stones_cost() const {
    return scoring_ == Scoring::kTerritory && !cleaning_up();
  }
  int placed(Colour colour) const { return placed_[static_cast<int>(colour)]; }
  // What Black has paid, less what White has.
  int black_cost() const { return black_cost_; }

  void AddStone(Colour colour) {
    ++placed_[static_cast<int>(colour)];
    if (stones_cost()) black_cost_ += SignOf(colour);
  }
  void BeginCleanUp(const Board<Words>& board) { stopped_at_ = board; }
  void CancelCleanUp() { stopped_at_.reset(); }

  // The points that count for Black and for White, once `dead` are lifted.
  std::array<Cells, 2> Owned(const Board<Words>& board,
                             const Cells& dead = {}) const {
    const Board<Words> living = board.Without(dead);
    const Cells black = Area(living, Colour::kBlack);
    const Cells white = Area(living, Colour::kWhite);
    if (scoring_ == Scoring::kArea) return {black, white};
    const Unscored<Words> now = UnscoredPoints(board, dead);
    if (!cleaning_up()) {
      const Cells neutral = now.seki_eyes | now.false_eyes;
      return {black - neutral, white - neutral};
    }
    // The clean-up shows which stones were dead when play stopped. A point that
    // was no territory then, or that lay empty beside a living enemy stone,
    // stays neutral, even if a free stone fills it.
    const Board<Words>& stop = *stopped_at_;
    const Cells black_alive = (stop.stones(Colour::kBlack) & black) - dead;
    const Cells white_alive = (stop.stones(Colour::kWhite) & white) - dead;
    const Unscored<Words> then = UnscoredPoints(
        stop, stop.all() - stop.empty() - black_alive - white_alive);
    const Cells neutral = now.seki_eyes | then.seki_eyes | then.false_eyes;
    return {black - neutral - stop.Liberties(white_alive),
            white - neutral - stop.Liberties(black_alive)};
  }

 private:
  Scoring scoring_;
  std::array<int, 2> placed_ = {};  // By colour, set-up stones included.
  int black_cost_ = 0;
  std::optional<Board<Words>> stopped_at_;
};

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_SCORING_SCORE_STATE_H_
