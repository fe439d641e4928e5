#ifndef SPAR_CONFIGS_ANCHOR_NAME_H_
#define SPAR_CONFIGS_ANCHOR_NAME_H_

#include <algorithm>
#include <string_view>

#include "absl/status/status.h"
#include "proto/service.pb.h"

// A config knows its anchors only by name. A name is a baseline that is built
// in, or a label to which an evaluator's command line may give a meaning.

namespace spar::configs {

// "random" or "alphabeta[,depth=N]".
bool IsBuiltInAnchor(std::string_view name);

// Refuses all but those and labels, which are plain words.
absl::Status CheckAnchorName(std::string_view name);

inline bool CanPlayAnchor(const v1::Caller& caller, std::string_view name) {
  return std::ranges::count(caller.anchors(), name.substr(0, name.find(','))) >
         0;
}

}  // namespace spar::configs

#endif  // SPAR_CONFIGS_ANCHOR_NAME_H_
