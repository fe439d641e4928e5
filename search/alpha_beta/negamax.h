#ifndef SPAR_SEARCH_ALPHA_BETA_NEGAMAX_H_
#define SPAR_SEARCH_ALPHA_BETA_NEGAMAX_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "games/game.h"
#include "net/backends/backend.h"
#include "search/alpha_beta/score.h"
#include "search/alpha_beta/transposition_table.h"

namespace spar::search {

// The best play from a position, and how it ends for the first player.
struct Variation {
  std::vector<Move> moves = {};
  Outcome outcome = {};
  bool exact = false;  // Nobody has a choice on the way to a known result.
};

// One thread's part in an alpha-beta search: all that lies below the root.
//
// A *visit* is a position whose moves are searched. As in a tree search, a
// forced move is none. Nor is the quiescence search at the leaves, which plays
// out captures and shots.
class Negamax {
 public:
  struct Choice {
    Move move;
    int place;            // Among the legal moves.
    float logit = 0;      // Less the highest.
    bool hinted = false;  // By the transposition table.
  };

  // Returns how many more visits may be made before it is asked again. None
  // calls the search off.
  using Allowance = std::function<int()>;

  explicit Negamax(std::shared_ptr<const Game> game);

  // The evaluator and the table are used until the next call.
  void Begin(const State& root, net::Evaluator& evaluator,
             TranspositionTable& table, Allowance allowance);

  // What the bare network makes of the root: the outcome for the first player,
  // and each move's logit.
  Outcome EvaluateRoot(std::vector<Choice>& choices);

  // Both are for the side to move at the root, and mean nothing once the search
  // is called off. The first is only a bound unless it is above `alpha`. The
  // second is a bound on one side of it, for the move that is searched nth.
  Score ScoreOf(Move move, int depth, Score alpha = -kInfiniteScore);
  Score BoundOf(Move move, float logit, size_t nth, int depth, Score alpha);
  // After the move, if its score was no bound.
  const Variation& variation() const { return frames_[1].best; }
  bool called_off() const { return called_off_; }

  // Since it was made.
  int64_t visits() const { return visits_; }
  int64_t evaluations() const { return evaluations_; }

 private:
  struct Frame {
    std::unique_ptr<State> state;
    std::vector<Choice> choices = {};
    Variation best = {};  // Only in an open window.
  };

  struct Window {
    Score alpha;
    Score beta;
    bool open = true;  // The position may be on the principal variation.

    static Window Above(Score alpha) { return {alpha, alpha + 1, false}; }
    Window operator-() const { return {-beta, -alpha, open}; }
  };

  struct Result {
    Score score;
    std::optional<int> place = std::nullopt;  // Of a move that beat alpha.
  };

  Score Search(int ply, int depth, Window window);
  Score SearchAfter(Move move, int ply, int depth, Window window);
  std::optional<Score> KnownScore(int ply, const Window& window);
  Score SearchEach(int ply, int depth, Window window, Score best);
  Score Quiesce(int ply, int depth, Window window);
  Result Choose(int ply, int depth, Window window, std::optional<int> hint);
  Result SearchInOrder(int ply, int depth, Window window);
  Score Scout(Move move, int ply, int depth, float reduction, Score alpha);

  Score Evaluate(int ply, bool open);
  void List(int ply, std::span<const Move> moves);
  void AskPolicy(int ply);
  void Extend(int ply, Move move, bool forced);
  bool Visit();

  std::shared_ptr<const Game> game_;
  net::Evaluator* evaluator_ = nullptr;
  TranspositionTable* table_ = nullptr;
  Allowance allowance_;
  int allowed_ = 0;
  int leaf_positions_ = 0;  // Quiescent, since the last move that was chosen.
  bool called_off_ = false;
  int64_t visits_ = 0;
  int64_t evaluations_ = 0;

  std::vector<Frame> frames_;  // By ply.
  std::vector<Move> room_;
  std::vector<PointBits> points_;
  std::vector<float> globals_;
};

}  // namespace spar::search

#endif  // SPAR_SEARCH_ALPHA_BETA_NEGAMAX_H_
