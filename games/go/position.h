#ifndef SPAR_GAMES_GO_POSITION_H_
#define SPAR_GAMES_GO_POSITION_H_

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "games/game.h"
#include "games/go/rules.h"

namespace spar::go {

// The stones on the board before the first move.
struct SetUp {
  std::vector<Move> black;
  std::vector<Move> white;
  Colour mover = Colour::kBlack;
};

// A game of Go in progress. Black is the first player. It ends after two passes
// in a row, or at Rules::max_length().
//
// Under territory scoring the first two passes lead to a clean-up, which two
// more end. Its stones cost nothing, so the dead can be captured for free.
class Position : public State {
 public:
  // With the rules' handicap on the board, or for Black to place.
  static std::unique_ptr<Position> Start(const Rules& rules);
  // The set-up takes the place of any handicap. Refuses a point that is given
  // twice, and a chain with no liberty.
  static absl::StatusOr<std::unique_ptr<Position>> Start(const Rules& rules,
                                                         const SetUp& set_up);

  virtual const Rules& rules() const = 0;
  virtual std::optional<Colour> StoneAt(Move point) const = 0;
  // Black's lead as the board stands, komi included.
  float Score() const { return ScoreWithout({}); }
  // The same once the stones on these points are lifted as dead.
  virtual float ScoreWithout(std::span<const Move> dead) const = 0;
  // What White gets besides the stones and the points that they enclose: the
  // komi, and under territory scoring a point for each black stone put down
  // before the clean-up, less one for each white.
  virtual float Compensation() const = 0;
  // The stones that `colour` has taken, the opponent's suicides included.
  virtual int Prisoners(Colour colour) const = 0;
  // Whether each stone costs a point, as under territory scoring it does until
  // the clean-up.
  virtual bool stones_cost() const = 0;
  // Those in a row that led here.
  virtual int passes() const = 0;
  Colour mover() const {
    return viewer() == Turn::kFirst ? Colour::kBlack : Colour::kWhite;
  }

  // Gives the move to `mover`, even out of turn or after the end of the game,
  // as GTP and game records may. A game that has stopped goes on as before,
  // with no clean-up. Earlier positions still may not be repeated.
  virtual void Resume(Colour mover) = 0;

  // Why the side to move may not play there; empty if it may.
  virtual std::string_view WhyIllegal(Move move) const = 0;

  // Reopens a game that is over, but leaves a clean-up as it is.
  void PlayOn() final;
  // Under area scoring, no pass ends the game.
  void PlayAsRecorded(Move move) final;
  bool IsLegal(Move move) const final { return WhyIllegal(move).empty(); }
  Outcome Result() const final;
  int PolicyIndex(Move move) const final { return static_cast<int>(move); }
  std::string FormatMove(Move move) const final;
  absl::StatusOr<Move> ParseMove(std::string_view text) const final;
  std::string FormatStart() const final;
  // X for Black and O for White, with the coordinates around them.
  std::string Diagram() const final;
  const BoardView& view() const final;
};

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_POSITION_H_
