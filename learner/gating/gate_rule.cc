#include "learner/gating/gate_rule.h"

#include <algorithm>

#include "rating/sprt.h"

namespace spar::learner {
namespace {

// The likelihood of superiority of a candidate one standard error behind.
constexpr double kBenefitOfDoubt = 0.16;

v1::Verdict TestVerdict(const v1::GateConfig& terms, int64_t max_pairs,
                        const Candidate& candidate) {
  const rating::Sprt test = {.elo0 = terms.elo0(),
                             .elo1 = terms.elo1(),
                             .alpha = terms.alpha(),
                             .beta = terms.beta(),
                             .max_pairs = max_pairs};
  const rating::SprtVerdict verdict =
      candidate.points.pairs > 0 ? rating::Judge(test, candidate.points)
                                 : rating::Judge(test, candidate.pairs);
  if (verdict == rating::SprtVerdict::kUndecided)
    return v1::VERDICT_UNSPECIFIED;
  return verdict == rating::SprtVerdict::kPass ? v1::VERDICT_PROMOTED
                                               : v1::VERDICT_REJECTED;
}

// The likelihood of superiority that promotes where the test has not decided.
double SuperiorityNeeded(const v1::GateConfig& gate, CandidateKind kind) {
  if (gate.rule() == v1::GateConfig::BETTER) return 1 - gate.alpha();
  return kind == CandidateKind::kFinalWeights ? kBenefitOfDoubt : 0.5;
}

}  // namespace

v1::GateConfig TermsOfMatch(v1::GateConfig gate) {
  if (gate.rule() == v1::GateConfig::BETTER) {
    gate.set_elo1(gate.elo1() - gate.elo0());
    gate.set_elo0(0);
  }
  return gate;
}

v1::Verdict DueVerdict(const v1::GateConfig& gate, CandidateKind kind,
                       const Candidate& candidate) {
  const v1::GateConfig terms = TermsOfMatch(gate);
  const v1::Verdict verdict = TestVerdict(terms, gate.max_pairs(), candidate);
  const double needed = SuperiorityNeeded(gate, kind);
  // At the cap, evaluators go by 50%. That can be too little, or too much.
  const bool doubtful =
      verdict == v1::VERDICT_PROMOTED ? needed > 0.5 : needed < 0.5;
  return doubtful ? TestVerdict(terms, /*max_pairs=*/0, candidate) : verdict;
}

v1::Verdict ClosingVerdict(const v1::GateConfig& gate, CandidateKind kind,
                           const Candidate& candidate) {
  if (gate.rule() == v1::GateConfig::OFF) return v1::VERDICT_PROMOTED;
  const v1::Verdict due = DueVerdict(gate, kind, candidate);
  if (due != v1::VERDICT_UNSPECIFIED) return due;
  return candidate.estimate().superiority >= SuperiorityNeeded(gate, kind)
             ? v1::VERDICT_PROMOTED
             : v1::VERDICT_REJECTED;
}

double CandidateInterval(const v1::GateConfig& gate, double age) {
  // With no matches to pace them, candidates thin out to spare the disk.
  const double thinned = gate.rule() == v1::GateConfig::OFF ? age / 100 : 0;
  return std::max<double>(gate.min_seconds(), thinned);
}

}  // namespace spar::learner
