#ifndef SPAR_EXPORT_ONNX_BACKGAMMON_H_
#define SPAR_EXPORT_ONNX_BACKGAMMON_H_

#include <string>

#include "export/onnx/graph.h"
#include "games/backgammon/rules.h"

namespace spar {

// Adds the nodes that find, from the network's own inputs, the outcomes of
// backgammon::RuledOutAt. Returns `logits` with kRuledOutLogit in their places.
std::string RuleOutInGraph(const backgammon::Rules& rules,
                           const std::string& globals,
                           const std::string& logits, OnnxGraph& graph);

}  // namespace spar

#endif  // SPAR_EXPORT_ONNX_BACKGAMMON_H_
