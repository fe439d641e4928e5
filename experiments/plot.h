#ifndef SPAR_EXPERIMENTS_PLOT_H_
#define SPAR_EXPERIMENTS_PLOT_H_

#include <string>

#include "experiments/comparison.h"

namespace spar::experiments {

// An SVG file of strength against compute, with a band from each group's
// weakest run to its strongest. Below it are the gaps to the reference.
std::string PlotSvg(const Comparison& comparison);

}  // namespace spar::experiments

#endif  // SPAR_EXPERIMENTS_PLOT_H_
