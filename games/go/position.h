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
class Position : public State {
 public:
  static std::unique_ptr<Position> Start(const Rules& rules);
  // Refuses a point that is given twice, and a chain with no liberty.
  static absl::StatusOr<std::unique_ptr<Position>> Start(const Rules& rules,
                                                         const SetUp& set_up);

  virtual const Rules& rules() const = 0;
  virtual std::optional<Colour> StoneAt(Move point) const = 0;
  // Black's lead by area as the board stands, komi included.
  virtual float Score() const = 0;

  // Gives the move to `mover`, even out of turn or after the end of the game,
  // as GTP and game records may. Earlier positions still may not be repeated.
  virtual void Resume(Colour mover) = 0;

  // Why the side to move may not play there; empty if it may.
  virtual std::string_view WhyIllegal(Move move) const = 0;

  bool IsLegal(Move move) const final { return WhyIllegal(move).empty(); }
  Outcome Result() const final;
  int PolicyIndex(Move move) const final { return static_cast<int>(move); }
  std::string FormatMove(Move move) const final;
  absl::StatusOr<Move> ParseMove(std::string_view text) const final;
  std::string Diagram() const final;
};

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_POSITION_H_
