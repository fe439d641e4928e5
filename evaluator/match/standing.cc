#include "evaluator/match/standing.h"

#include <algorithm>
#include <cmath>

#include "rating/points.h"

namespace spar::evaluator {
namespace {

// Calls `use` with what the test is on. Points fall in bins, which have an
// exact likelihood, until luck is taken out of them or a cube spreads them.
auto WithSample(const MatchTest& test, const Standing& standing,
                const auto& use) {
  const MatchTally& tally = standing.evidence;
  if (test.on == MatchTest::On::kWins) return use(rating::Counts(tally.pairs));
  if (!tally.luck_was_measured() && !standing.leads_overflow)
    return use(rating::Counts(standing.leads));
  return use(tally.points.Scaled(0.5));
}

}  // namespace

void Standing::Add(const PairReport& pair, bool repeated) {
  all.Add(pair);
  for (const GameReport& game : pair.games) {
    if (game.transcript.forfeited)
      ++forfeits[game.half_points == 0 ? 0 : 1]
                [static_cast<int>(game.forfeit_reason)];
  }
  if (repeated) {
    repeats += 2;
    return;
  }
  evidence.Add(pair);
  const int64_t most = std::ssize(leads) / 2;
  leads_overflow |= std::abs(std::lround(pair.points())) > most;
  ++leads[most + std::clamp<int64_t>(std::lround(pair.points()), -most, most)];
}

bool Standing::RepeatsMatter() const {
  return repeats > 0 && (10 * repeats >= rating::Total(all.games) ||
                         std::abs(evidence.score() - all.score()) >= 0.02);
}

double MatchTest::Llr(const Standing& standing) const {
  return WithSample(*this, standing, [this](const auto& sample) {
    return rating::LogLikelihoodRatio(sprt, sample);
  });
}

rating::SprtVerdict MatchTest::Verdict(const Standing& standing) const {
  return WithSample(*this, standing, [this](const auto& sample) {
    return rating::Judge(sprt, sample);
  });
}

}  // namespace spar::evaluator
