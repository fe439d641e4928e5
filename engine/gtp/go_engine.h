#ifndef SPAR_ENGINE_GTP_GO_ENGINE_H_
#define SPAR_ENGINE_GTP_GO_ENGINE_H_

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "engine/gtp/go_game.h"
#include "engine/gtp/go_judge.h"
#include "engine/gtp/go_search.h"
#include "engine/module.h"
#include "games/game.h"
#include "net/backends/backend.h"
#include "search/game_clock.h"
#include "search/limits.h"

namespace spar::engine {

// Decides when one side gives up.
class GoResignation {
 public:
  // The chance of winning below which a move is hopeless; 0 never resigns.
  explicit GoResignation(float threshold) : threshold_(threshold) {}

  // Takes in what the game's mover expects of its move. True from the third
  // hopeless move running, but never early in the game or when it is close.
  // Giving a handicap, it waits longer and bears a larger deficit.
  bool GivesUp(const GoGame& game, const Outcome& expected);

 private:
  float threshold_;
  int hopeless_moves_ = 0;
  size_t plays_ = 0;  // Of the game, at the last call.
};

struct GoEngineOptions {
  search::SearchLimits limits = {};
  // Whether a clock takes the place of the limit on visits.
  bool clock_lifts_visits = false;
  // What each move loses on the referee's clock, besides our own time.
  absl::Duration lag = absl::Milliseconds(20);
  float resign_below = 0.02F;  // A chance of winning; 0 never resigns.
  bool ponder = false;
  search::SearchOptions search = {
      .puct = {.max_tree_bytes = size_t{512} << 20}};
};

// A game of Go with its clocks, and a network beside it. A call that fails
// changes nothing.
class GoEngine {
 public:
  static absl::StatusOr<std::unique_ptr<GoEngine>> Create(
      const GoGame& game, NetworkLoader load, const GoEngineOptions& options);

  const GoGame& game() const { return game_; }
  GoSearch& last_search() { return *search_; }
  // Takes any change to the game or its rules.
  absl::Status SetGame(GoGame game);
  // The same, and resets the clocks.
  absl::Status NewGame(GoGame game);

  // Searches within the limits and the colour's clock, and plays the move.
  // Nothing if it resigns.
  absl::StatusOr<std::optional<Move>> Generate(go::Colour colour, GoPhase phase,
                                               GoTask task = {});
  // A move within the limits, which depends on the game alone and is not
  // played.
  absl::StatusOr<Move> Suggest(go::Colour colour) const;
  // For an empty board: the fixed points, and then the network's choices, of
  // which there are no more than fill a quarter of the board.
  absl::StatusOr<std::vector<Move>> ChooseHandicap(int stones);
  // Searches with no limits, until the task's hooks call it off.
  absl::Status Analyse(go::Colour colour, const GoTask& task);
  absl::StatusOr<go::Verdict> Judge();

  // If the last change was our own move, searches the replies to it while
  // `go_on` allows, for a few times as long as our next move will get.
  absl::Status Ponder(absl::FunctionRef<bool()> go_on);
  void StopPondering() { pondering_.reset(); }

  void SetTimeControl(const search::TimeControl& control);
  search::GameClock& clock(go::Colour colour) {
    return clocks_[static_cast<int>(colour)];
  }

 private:
  struct Pondering {
    int visits;
    absl::Time end;
  };

  GoEngine(NetworkLoader load, const GoEngineOptions& options);

  GoGame GameFor(go::Colour mover) const;
  search::SearchLimits LimitsFor(go::Colour colour);
  void PlanPondering(go::Colour colour);
  absl::Time Now() const { return options_.search.now(); }

  NetworkLoader load_;
  GoEngineOptions options_;
  GoGame game_;
  search::TimeControl time_control_;
  std::array<search::GameClock, 2> clocks_;
  std::array<GoResignation, 2> resignations_;
  std::optional<Pondering> pondering_;

  // For the game's size and scoring.
  std::shared_ptr<const net::Network> network_;
  std::unique_ptr<GoSearch> search_;
};

}  // namespace spar::engine

#endif  // SPAR_ENGINE_GTP_GO_ENGINE_H_
