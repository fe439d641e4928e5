#ifndef SPAR_WEB_BOARDS_BOARD_VIEW_H_
#define SPAR_WEB_BOARDS_BOARD_VIEW_H_

#include <array>
#include <compare>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "games/game.h"
#include "nlohmann/json.hpp"

namespace spar::web {

using Json = nlohmann::json;

// What one gesture does: a stone is put down (both ends are its point), a piece
// makes one jump, or a man moves by one die. Each game numbers its own places.
struct Step {
  int from = 0;
  int to = 0;

  auto operator<=>(const Step&) const = default;
};

// As [[from, to], ...].
Json JsonOf(std::span<const Step> steps);

// A move that is being entered.
struct Entry {
  Json board;                               // With its steps so far made.
  std::vector<Step> next = {};              // Each leads on to a legal move.
  std::optional<Move> move = std::nullopt;  // Once the steps make one.
};

// Where a game begins. The position is as in Transcript::start.
struct Beginning {
  std::shared_ptr<const Game> game;
  std::string position = {};
};

// What the page needs to know of a family of games, beyond game.h. This class
// itself serves a game that has no view of its own: the board is its diagram,
// and each move is a button.
class BoardView {
 public:
  static const BoardView& Of(const Game& game);

  virtual ~BoardView() = default;

  // The first player's name and the second's.
  virtual std::array<std::string, 2> Sides(const Game& game) const;
  // Of the files that Game::FormatRecord fills.
  virtual std::string_view extension() const { return "txt"; }

  // As web/page/types.d.ts lays out a Board.
  virtual Json Draw(const State& state) const;
  // One way to enter a player's legal move. None for a move such as a pass.
  virtual std::vector<Step> StepsOf(const State& state, Move move) const;
  // The throw that the side to move has to play, if there is one.
  virtual std::string DiceAt(const State& /*state*/) const { return ""; }
  // A player must be to move. Refuses steps that begin no legal move.
  virtual absl::StatusOr<Entry> Enter(const State& state,
                                      std::span<const Step> steps) const;

  // In words, from level 1 up.
  virtual std::vector<std::string> Handicaps(const Game& game) const;
  // For one of those levels, with the network playing `giver`.
  virtual Beginning WithHandicap(std::shared_ptr<const Game> game, int level,
                                 Turn giver) const;

  // The game whose own start is one that `game` gave at odds.
  virtual std::shared_ptr<const Game> GameFrom(std::shared_ptr<const Game> game,
                                               const State& start) const;

  // What follows "Black wins", such as " by 2.5 points", for a lead above 0.
  virtual std::string Margin(const State& end, float lead) const;

 protected:
  static absl::Status NoSuchSteps();
};

const BoardView& GoView();
const BoardView& DraughtsView();
const BoardView& BackgammonView();

// As "1 point" or "2.5 points".
std::string Counted(double count, std::string_view one, std::string_view many);

}  // namespace spar::web

#endif  // SPAR_WEB_BOARDS_BOARD_VIEW_H_
