#ifndef SPAR_ENGINE_ANALYSIS_REVIEW_H_
#define SPAR_ENGINE_ANALYSIS_REVIEW_H_

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/analysis/analysis.h"
#include "games/record.h"

namespace spar::engine {

// A grade of bad move.
struct Fault {
  std::string_view name;
  std::string_view mark;
  float least_loss;
};

inline constexpr std::array<Fault, 3> kFaults = {{
    {"inaccuracy", "?!", 0.1F},
    {"mistake", "?", 0.25F},
    {"blunder", "??", 0.5F},
}};

// The same for a game that is played for points.
inline constexpr std::array<Fault, 3> kEquityFaults = {{
    {"inaccuracy", "?!", 0.04F},
    {"mistake", "?", 0.08F},
    {"blunder", "??", 0.16F},
}};

// A position of a game, and the move that was played there.
struct ReviewedMove {
  int ply = 0;  // Among the moves that the file holds, from 1.
  Turn mover = Turn::kFirst;
  Analysis analysis;
  int rank = 0;  // Of the move played, in `analysis`.
  std::span<const Fault> faults = kFaults;  // The game's grades.
  // Whether it counts in an error rate. A forced move does not, and nor does
  // rightly leaving the cube alone where a double is not close.
  bool counts = true;
  // In a game that is played for points, that of the roll that it plays.
  std::optional<float> luck = std::nullopt;

  const AnalysedMove& best() const { return analysis.moves.front(); }
  const AnalysedMove& played() const { return analysis.moves[rank]; }
  // The merit that the move gave away. Never negative.
  float loss() const;
  // The same for its lead, or 0 in a game that has none.
  float points_lost() const;
  // One of `faults`, or null for a sound move.
  const Fault* fault() const;
  // Whether it is at fault, or lost two points, as it may in a decided game.
  bool IsMistake() const;
};

struct Review {
  std::vector<ReviewedMove> moves;  // The players', and no rolls.
  std::optional<Analysis> end;      // None if dice are to be rolled there.
};

// Told after each move how many are done, from any thread.
using ReviewProgress = std::function<void(size_t done, size_t all)>;

// Analyses every position of a game, which must be the analyst's. The number of
// threads does not change the result.
absl::StatusOr<Review> ReviewGame(const Analyst& analyst, const Record& record,
                                  int threads,
                                  const ReviewProgress& progress = {});

// For each of the record's moves: if it is at fault, its mark, the values, and
// the better move. In a game with a score, every move gets its prospects too.
std::vector<Annotation> Annotate(const Record& record, const Review& review);

// Up to ten, the worst first.
std::vector<const ReviewedMove*> LargestMistakes(const Review& review);

// A review of a game with a score, as the first player, Black, sees it.

struct Prospect {
  float win_rate;
  float lead;
};

// Black's, after a move by `mover`.
Prospect ProspectOf(const Worth& move, Turn mover);

// Such as "B+3.5", to a tenth of a point.
std::string FormatLead(float black_lead);

// Such as "blunder: gives away 31.0% and 4.5 points against D4".
std::string DescribeMistake(const ReviewedMove& move);

// Up to three, as in "D4 48% W+0.5, C3 47% W+0.9".
std::string FormatBestMoves(const Analysis& analysis, Turn mover);

}  // namespace spar::engine

#endif  // SPAR_ENGINE_ANALYSIS_REVIEW_H_
