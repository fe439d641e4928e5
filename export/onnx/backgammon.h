#ifndef SPAR_EXPORT_ONNX_BACKGAMMON_H_
#define SPAR_EXPORT_ONNX_BACKGAMMON_H_

#include <string>

#include "export/onnx/graph.h"
#include "games/backgammon/rules.h"

namespace spar::exports {

// Adds the nodes that find, from the network's own inputs, the outcomes of
// backgammon::RuledOutAt. Returns `logits` with kRuledOutLogit in their places.
std::string RuleOutInGraph(const backgammon::Rules& rules,
                           const std::string& globals,
                           const std::string& logits, OnnxGraph& graph);

}  // namespace spar::exports

#endif  // SPAR_EXPORT_ONNX_BACKGAMMON_H_
