#ifndef SPAR_LEARNER_MONITORING_NAMED_LOSSES_H_
#define SPAR_LEARNER_MONITORING_NAMED_LOSSES_H_

#include <map>
#include <string>

#include "proto/service.pb.h"

namespace spar::learner {

// The losses by head, without heads that the game lacks or that have not been
// trained yet.
inline std::map<std::string, float> NamedLosses(const v1::MeanLosses& losses) {
  std::map<std::string, float> named = {{"policy", losses.policy()},
                                        {"reply", losses.reply()},
                                        {"value", losses.value()},
                                        {"score", losses.score()},
                                        {"ownership", losses.ownership()}};
  std::erase_if(named, [](const auto& head) { return head.second == 0; });
  return named;
}

}  // namespace spar::learner

#endif  // SPAR_LEARNER_MONITORING_NAMED_LOSSES_H_
