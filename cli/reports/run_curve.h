#ifndef SPAR_CLI_REPORTS_RUN_CURVE_H_
#define SPAR_CLI_REPORTS_RUN_CURVE_H_

#include <string>
#include <vector>

#include "proto/service.pb.h"

// A run's ratings in words.

namespace spar {

// As "+412 ± 80", with "or more" after a sweep.
std::string FormatGap(const v1::EloGap& gap);

// A table of the run's rated networks and its anchors, with a bar for each and
// the notes that it needs.
std::vector<std::string> CurveLines(const v1::RunStatus& status);

// One line for each anchor that is not being played as it should be.
std::vector<std::string> AnchorTroubles(const v1::RunStatus& status);

}  // namespace spar

#endif  // SPAR_CLI_REPORTS_RUN_CURVE_H_
