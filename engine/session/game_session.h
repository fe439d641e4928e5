#ifndef SPAR_ENGINE_SESSION_GAME_SESSION_H_
#define SPAR_ENGINE_SESSION_GAME_SESSION_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/module.h"
#include "games/board_view.h"
#include "games/game.h"

namespace spar::engine {

// The game's own opponent, or else one that plays by ChooseVaried.
Opponent NewOpponent(const Analyst& analyst, const OpponentOptions& options);

struct SessionOptions {
  Turn person = Turn::kFirst;
  // The dice follow from it and the move's number, less any cube actions, so
  // taking a move back brings no new roll.
  uint64_t seed = 0;
  std::string person_name = "Person";  // For the record.
};

// A game between a person and a network, from its start to wherever it has got.
// The terminal keeps one, and the page's server replays one for each request.
class GameSession {
 public:
  struct Result {
    std::optional<Turn> winner = std::nullopt;  // None in a draw.
    // In points, if the game has a score. After a resignation, only if it is
    // played for points.
    float margin = 0;
    bool resigned = false;
    std::string reason = {};  // As BoardView::WhyOver gives it.
  };

  static absl::StatusOr<GameSession> Begin(GameStart start,
                                           const SessionOptions& options = {});
  // The start with the person at a level of BoardView::Handicaps, or 0 for
  // none.
  static GameStart AtHandicap(std::shared_ptr<const Game> game, int level,
                              Turn person);

  const std::shared_ptr<const Game>& game() const { return game_; }
  const State& state() const { return *state_; }
  const BoardView& view() const { return state_->view(); }
  std::vector<Move> LegalMoves() const;
  // Whether it has ended, or waits only to be counted.
  bool over() const;

  // Either side's move, or a roll. Refuses an illegal one.
  absl::Status Add(Move move);
  // The person's choice, which Undo takes back.
  absl::Status Play(Move move);
  // Rolls the dice until a player is to move.
  absl::Status Roll();
  // Takes one turn in which the person has no say: a roll, the opponent's move,
  // or a pass that the dice force. False if no move came of it.
  absl::StatusOr<bool> Step(const Opponent& opponent);
  // For the person. Does nothing if the game is over.
  void Resign();
  // Takes back their resignation, or goes back to before their last choice.
  // False if there is neither.
  bool Undo();

  // Whether both sides have passed, in a game that has a judge to count it.
  bool needs_count() const;
  // If so, has that judge settle the result with a network's help.
  absl::StatusOr<Adjudication> Count(
      std::shared_ptr<const net::Network> network);
  // Counts such a game with the groups on these points lifted, and no others.
  absl::StatusOr<Adjudication> CountWithout(std::span<const Move> dead);
  // Counts it again, with the group on a point alive if it was dead, and dead
  // if it was alive.
  absl::StatusOr<Adjudication> Dispute(Move point);
  // None while the game goes on, or is yet to be counted.
  std::optional<Result> result() const;
  // The first player's, if that move ends a game of a match that then goes on.
  std::optional<float> PointsInMatch(size_t index) const;

  // Calls visit(index, state before it, move) for each move but the rolls.
  void ForEachPlay(auto visit) const {
    const std::unique_ptr<State> state = start_->Clone();
    for (size_t index = 0; const Move move : transcript_.moves) {
      if (state->turn() != Turn::kChance) visit(index, *state, move);
      state->Play(move);
      ++index;
    }
  }
  // A stored game may set its names and its ending here, but not its moves.
  Transcript& transcript() { return transcript_; }
  const Transcript& transcript() const { return transcript_; }
  // In the game's usual format.
  std::string FormatRecord() const { return game_->FormatRecord(transcript_); }

 private:
  GameSession() = default;

  Move NextRoll() const;
  absl::StatusOr<Adjudication> Settle(absl::StatusOr<Adjudication> count);

  std::shared_ptr<const Game> game_;
  SessionOptions options_;
  std::unique_ptr<State> start_;
  std::unique_ptr<State> state_;
  Transcript transcript_;
  // These are by the index of a move.
  std::set<size_t> cube_actions_;
  std::vector<size_t> choices_;
  std::map<size_t, float> points_in_match_;
};

}  // namespace spar::engine

#endif  // SPAR_ENGINE_SESSION_GAME_SESSION_H_
