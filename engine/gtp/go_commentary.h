#ifndef SPAR_ENGINE_GTP_GO_COMMENTARY_H_
#define SPAR_ENGINE_GTP_GO_COMMENTARY_H_

#include <string>

#include "engine/analysis/review.h"

// A review of Go in its players' terms, which are Black's.

namespace spar::engine {

struct Prospect {
  float win_rate;
  float lead;
};

// Black's, after a move by `mover`.
Prospect ProspectOf(const RankedMove& move, Turn mover);

// Such as "B+3.5", to a tenth of a point.
std::string FormatLead(float black_lead);

// Such as "blunder: gives away 31.0% and 4.5 points against D4".
std::string DescribeMistake(const ReviewedMove& move);

// A few lines: the prospects after the move, any mistake, and the best moves.
std::string CommentOnGoMove(const ReviewedMove& move);

// Up to three, as in "D4 48% W+0.5, C3 47% W+0.9".
std::string FormatBestMoves(const Analysis& analysis, Turn mover);

}  // namespace spar::engine

#endif  // SPAR_ENGINE_GTP_GO_COMMENTARY_H_
