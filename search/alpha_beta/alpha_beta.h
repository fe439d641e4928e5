#ifndef SPAR_SEARCH_ALPHA_BETA_ALPHA_BETA_H_
#define SPAR_SEARCH_ALPHA_BETA_ALPHA_BETA_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <stop_token>
#include <thread>
#include <vector>

#include "absl/functional/function_ref.h"
#include "games/game.h"
#include "net/backends/backend.h"
#include "search/alpha_beta/negamax.h"
#include "search/alpha_beta/score.h"
#include "search/alpha_beta/transposition_table.h"
#include "search/root_move.h"

namespace spar::search {

// Iterative deepening with an NNUE, for a game that suits alpha-beta. With one
// worker the result depends only on the positions and limits since Reset.
// Further workers search the same position on threads of their own, and help
// through the transposition table. Their visits are not counted.
class AlphaBeta {
 public:
  // Any number of searches may take turns with one.
  struct Worker {
    Negamax negamax;
    net::Evaluator* evaluator = nullptr;
  };

  // Stands at the game's first position.
  explicit AlphaBeta(std::shared_ptr<const Game> game);

  // Forgets everything.
  void Reset(const State& state);
  // Both keep the transposition table.
  void MoveTo(const State& state);
  void Advance(Move move);

  // Sizes that table for searches of about so many visits.
  void Reserve(double visits, size_t max_bytes);

  struct Goal {
    int visits;  // In all, since the position was set.
    // Besides the best, each gets a score, mostly from half the depth, and
    // even once the best is proven to win.
    bool every_move = false;
  };

  // Searches until it is done, or `go_on` says no, which is asked on this
  // thread every few visits once each move has been tried. Another Run takes up
  // from there. A player must be to move.
  void Run(std::span<Worker> workers, const Goal& goal,
           absl::FunctionRef<bool()> go_on);
  bool Done(int visits) const;

  // The results, once it has run. `go_on` may read them too.
  Move BestMove() const { return root_.lines.front().move; }
  // The best, and then the others by their scores. One without has no visits.
  std::vector<RootMove> Moves() const;
  // For the first player.
  const Outcome& outcome() const { return root_.lines.front().rest.outcome; }
  int visits() const { return visits_; }
  int move_count() const { return static_cast<int>(root_.lines.size()); }
  bool proven() const { return proven_; }

  const State& state() const { return *state_; }
  // The State::PerfectMoves. If there are any, there is nothing to search.
  std::span<const Move> perfect_moves() const { return perfect_moves_; }

 private:
  struct Line {
    Move move;
    float logit;
    Variation rest;
    Score score = -kInfiniteScore;  // Until it has one.
    int visits = 0;

    bool scored() const { return score > -kInfiniteScore; }
    bool lost() const { return scored() && IsLoss(score); }
    bool proven() const {
      return scored() && (rest.exact || IsDecisive(score));
    }
  };

  // The moves, with the best in front, and how far their search has come.
  struct Root {
    std::vector<Line> lines = {};
    int depth = 1;
    size_t next = 0;

    // Returns false if the search was called off.
    bool SearchNext(Negamax& negamax, bool every_move);
    Score ScoreNext(Negamax& negamax, bool every_move) const;
    bool ReplaceLostFront(const Outcome& expected);
  };

  void ListLines(Negamax& negamax);
  std::vector<std::jthread> StartHelpers(std::span<Worker> workers);
  void Help(Worker& worker, Root& root, const std::stop_token& stop);

  std::shared_ptr<const Game> game_;
  std::unique_ptr<State> state_;
  TranspositionTable table_;
  std::vector<Move> room_;
  std::vector<Move> perfect_moves_;
  Root root_;
  bool proven_ = false;
  bool finished_ = false;  // The goal needs no more, however many are left.
  int visits_ = 0;
};

}  // namespace spar::search

#endif  // SPAR_SEARCH_ALPHA_BETA_ALPHA_BETA_H_
