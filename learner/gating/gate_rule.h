#ifndef SPAR_LEARNER_GATING_GATE_RULE_H_
#define SPAR_LEARNER_GATING_GATE_RULE_H_

#include <cstdint>

#include "learner/storage/database/candidate.h"
#include "proto/config.pb.h"

// When a candidate is promoted.

namespace spar::learner {

// The final weights have had the most training and the lowest learning rate,
// and no later candidate can make up for rejecting them by bad luck.
enum class CandidateKind : uint8_t { kMidRun, kFinalWeights };

// The config with the bounds that its rule tests, as evaluators get it.
v1::GateConfig TermsOfMatch(v1::GateConfig gate);

// The verdict that evaluators reach on those terms, if the rule accepts it.
v1::Verdict DueVerdict(const v1::GateConfig& gate, CandidateKind kind,
                       const Candidate& candidate);

// The verdict if no more pairs are to come.
v1::Verdict ClosingVerdict(const v1::GateConfig& gate, CandidateKind kind,
                           const Candidate& candidate);

// The fewest seconds between candidates, in a run of this age.
double CandidateInterval(const v1::GateConfig& gate, double age);

}  // namespace spar::learner

#endif  // SPAR_LEARNER_GATING_GATE_RULE_H_
