#ifndef SPAR_EXPORT_ONNX_BACKGAMMON_H_
#define SPAR_EXPORT_ONNX_BACKGAMMON_H_

#include <string>
#include <string_view>

#include "export/onnx/graph.h"

namespace spar::exports {

// Adds the nodes that find, from the network's own inputs, the outcomes of
// backgammon::RuledOutAt. Returns `logits` with kRuledOutLogit in their places.
// For the name of any other game, it adds nothing.
std::string RuleOutInGraph(std::string_view game, const std::string& globals,
                           const std::string& logits, OnnxGraph& graph);

}  // namespace spar::exports

#endif  // SPAR_EXPORT_ONNX_BACKGAMMON_H_
