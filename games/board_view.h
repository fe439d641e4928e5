#ifndef SPAR_GAMES_BOARD_VIEW_H_
#define SPAR_GAMES_BOARD_VIEW_H_

#include <array>
#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "games/game.h"
#include "nlohmann/json.hpp"

namespace spar {

// How a board is drawn for a person at a terminal.
struct TerminalStyle {
  Turn person = Turn::kFirst;  // Who sits at the bottom.
  std::optional<Move> last_move = std::nullopt;
  bool colour = false;  // ANSI colours and round pieces, in place of letters.
};

// What one gesture on the page does: a stone is put down (both ends are its
// point), a piece makes one jump, or a checker moves by one die. Each game
// numbers its own places. Where pieces move, a step that stays in its place is
// a click there, with no piece in hand.
struct BoardStep {
  int from = 0;
  int to = 0;

  auto operator<=>(const BoardStep&) const = default;
};

// A move that is being entered.
struct PartialMove {
  nlohmann::json board;                     // With its steps so far made.
  std::vector<BoardStep> next = {};         // Each leads on to a legal move.
  std::optional<Move> move = std::nullopt;  // Once the steps make one.
};

// Where a game begins. The position is as in Transcript::start.
struct GameStart {
  std::shared_ptr<const Game> game;
  std::string position = {};
};

// Other rules that a person may choose, with the same network.
struct Variant {
  std::string title;
  std::string game;  // Its name.
};

// What the terminal and the page need to know of a game, beyond game.h. It must
// be given the states whose State::view it is, and their games. This class
// itself serves a game that has no view of its own: the board is its diagram,
// and on the page each move is a button.
class BoardView {
 public:
  virtual ~BoardView() = default;

  // The first player's name and the second's.
  virtual std::array<std::string, 2> Sides(const State& /*state*/) const {
    return {"First", "Second"};
  }
  // What follows "Black wins", such as " by 2.5 points", for a lead above 0.
  virtual std::string Margin(const State& /*end*/, float /*lead*/) const {
    return "";
  }
  // The rule that has ended or stopped a game, such as "White is blocked", or
  // nothing if the result speaks for itself.
  virtual std::string WhyOver(const State& /*end*/) const { return ""; }
  // In words, from level 1 up.
  virtual std::vector<std::string> Handicaps(const Game& /*game*/) const {
    return {};
  }
  // For one of those levels, with the network playing `giver`.
  virtual GameStart WithHandicap(std::shared_ptr<const Game> game,
                                 int /*level*/, Turn /*giver*/) const {
    return {std::move(game)};
  }

  // For the terminal.

  // The board, with every name that a move needs.
  virtual std::string DrawText(const State& state,
                               const TerminalStyle& /*style*/) const {
    return state.Diagram();
  }
  // Each point's likely owner, from 1 for the first player to -1.
  virtual absl::StatusOr<std::string> DrawOwners(
      const State& /*state*/, std::span<const float> /*owners*/) const {
    return absl::InvalidArgumentError("this game has no picture of its owners");
  }
  // These two use the names on the board that `person` sees.
  virtual std::string NameSide(const State& state, Turn side,
                               Turn /*person*/) const {
    return Sides(state)[side == Turn::kFirst ? 0 : 1];
  }
  virtual std::string NameMove(const State& state, Move move,
                               Turn /*person*/) const {
    return state.FormatMove(move);
  }

  // For the page.

  // They may include `game` itself.
  virtual std::vector<Variant> Variants(const Game& /*game*/) const {
    return {};
  }
  // As web/page/types.d.ts lays out a Board.
  virtual nlohmann::json Draw(const State& state) const;
  // One way to enter a player's legal move. None for a move such as a pass.
  virtual std::vector<BoardStep> StepsOf(const State& /*state*/,
                                         Move /*move*/) const {
    return {};
  }
  // The roll that the side to move has to play, if there is one.
  virtual std::string DiceAt(const State& /*state*/) const { return ""; }
  // A player must be to move. A step may span several, if that leaves no doubt.
  // Steps that begin no legal move are refused, with a reason for the person.
  virtual absl::StatusOr<PartialMove> Enter(
      const State& state, std::span<const BoardStep> steps) const;

 protected:
  // For steps that no gesture makes.
  static absl::Status NoSuchSteps();
};

// Of the 256 colours of a terminal.
enum class Paint : uint8_t {
  kBlack = 16,
  kGrain = 52,
  kMarked = 107,
  kDarkWood = 137,
  kLightWood = 180,
  kWhite = 231
};

std::string Painted(std::string_view text, Paint ink, Paint ground);

// As "1 point" or "2.5 points".
std::string Counted(double count, std::string_view one, std::string_view many);

}  // namespace spar

#endif  // SPAR_GAMES_BOARD_VIEW_H_
