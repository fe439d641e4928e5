#ifndef SPAR_ENGINE_ANALYSIS_ANALYSIS_H_
#define SPAR_ENGINE_ANALYSIS_ANALYSIS_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "games/game.h"
#include "net/backends/backend.h"
#include "search/limits.h"
#include "search/root_move.h"

namespace spar::engine {

// A network, and how hard it is to look at a game.
struct Analyst {
  std::shared_ptr<const Game> game;
  std::shared_ptr<const net::Network> network;
  search::SearchLimits limits;
  // How many moves of a position to rank, besides one that was played.
  std::optional<int> top = std::nullopt;
};

// What a position, or a move, is worth to the side to move.
struct Worth {
  // Sets all that a game of dice has, from a RootMove's outcome and utility.
  void SetForDice(const Game& game, const State& state, const Outcome& own,
                  float utility);

  // What moves are compared by.
  float merit() const {
    return cubeful_value.value_or(match_value.value_or(value));
  }

  // Game::Value. For a move with no visits, the network's first look at it.
  float value = 0;
  // These two are Game::RoundUtility, in a match of backgammon and with a cube.
  std::optional<float> match_value = std::nullopt;
  std::optional<float> cubeful_value = std::nullopt;
  // In a game of dice, the chances behind the value.
  std::optional<Outcome> outcome = std::nullopt;
  // The expected lead in points, where the network predicts one.
  std::optional<float> lead = std::nullopt;
  // Whether the value is that of perfect play, by a table or a proof.
  bool exact = false;
  // After a rollout, half the width of the merit's 95% interval.
  std::optional<float> error95 = std::nullopt;
};

struct RankedMove : Worth {
  Move move = 0;
  int visits = 0;
  float prior = 0;
  // In a game of dice, how far it was searched.
  std::optional<int> ply = std::nullopt;
};

struct Ranking : Worth {
  // Every legal move, or the top few. The first is the one that the engine
  // would play.
  std::vector<RankedMove> moves;
  std::optional<search::CubeEquities> cube = std::nullopt;
};

// A player must be to move. The same question always gets the same answer.
//
// A search spends little on a move that it dislikes, so if `played` is not the
// first choice, the values of both come from equal searches of their own. With
// dice it is searched as deep as that, and takes its place if it proves better.
absl::StatusOr<Ranking> RankMoves(const Analyst& analyst, const State& state,
                                  std::optional<Move> played = std::nullopt);

// A move to play against a person. With neither dice nor symmetries every game
// would open alike, so early on it is any that is as good as the first choice.
absl::StatusOr<Move> ChooseVaried(Analyst analyst, const State& state,
                                  size_t moves_played, uint64_t seed);

struct AnalysedMove : RankedMove {
  std::string name;
  std::string after;  // The position that it leads to.
};

// A Ranking in the game's notation. In a finished game, its worth is for the
// side that would be to move.
struct Analysis : Worth {
  std::string position;
  std::string full_position;  // As State::FormatInFull.
  // None in a finished game, or before a roll.
  std::vector<AnalysedMove> moves;
  bool finished = false;
  std::optional<search::CubeEquities> cube = std::nullopt;
  // These two are for a rollout.
  int rollout_games = 0;
  search::CubeEquities cube_error95 = {};
};

// `text` is the position as Game::ParsePosition reads it, and is needed only by
// games whose states cannot format themselves. `played` is as for RankMoves.
absl::StatusOr<Analysis> Analyse(const Analyst& analyst, const State& state,
                                 std::string_view text,
                                 std::optional<Move> played = std::nullopt);

// The chance to win that a value from -1 to 1 stands for. A draw is half a win.
inline float WinRate(float value) { return (1 + value) / 2; }

// The text of the position after a legal move, given the text before it.
std::string PositionAfter(const State& state, std::string_view text, Move move);

// Whom the network expects to own each point, from 1 for the first player to -1
// for the second, as the mean over the board's symmetries. The game's encoding
// must have ownership.
absl::StatusOr<std::vector<float>> OwnershipOf(
    const std::shared_ptr<const Game>& game, const State& state,
    const net::Network& network);

}  // namespace spar::engine

#endif  // SPAR_ENGINE_ANALYSIS_ANALYSIS_H_
