#include "evaluator/match/tournament.h"

#include <algorithm>
#include <utility>

namespace spar::evaluator {

Tournament::Tournament(const TournamentPlan& plan) : plan_(plan) {
  for (int a = 0; a < (plan.gauntlet ? 1 : plan.players); ++a) {
    for (int b = a + 1; b < plan.players; ++b)
      standings_.push_back({.player = a, .opponent = b});
  }
  matchups_.resize(standings_.size());
  open_ = static_cast<int>(standings_.size());
}

void Tournament::Restore(const PairReport& pair) { Take({pair, true}); }

std::optional<PairId> Tournament::Next() {
  const int64_t matchups = std::ssize(matchups_);
  while (!over() && next_to_play_ < plan_.pairs * matchups) {
    const int64_t turn = next_to_play_++;
    if (!IsWanted(turn) || !plan_.share.Has(turn / matchups)) continue;
    const Standing& standing = standings_[IndexOf(turn)];
    return PairId{standing.player, standing.opponent, turn / matchups};
  }
  return std::nullopt;
}

std::vector<PairReport> Tournament::Add(const PairReport& pair) {
  return Take({pair, false});
}

std::vector<PairReport> Tournament::Flush() {
  std::vector<PairReport> pairs;
  for (auto& [turn, ended] : std::exchange(waiting_, {})) {
    if (!matchups_[IndexOf(turn)].open) continue;
    if (!plan_.test) Count(IndexOf(turn), ended.pair);
    if (!ended.restored) pairs.push_back(std::move(ended.pair));
  }
  return pairs;
}

bool Tournament::IsWanted(int64_t turn) const {
  return turn >= next_to_count_ && matchups_[IndexOf(turn)].open &&
         !waiting_.contains(turn);
}

std::vector<PairReport> Tournament::Take(Ended ended) {
  const PairId id = ended.pair.id();
  const auto standing = std::ranges::find_if(standings_, [&](const auto& one) {
    return one.player == id.player && one.opponent == id.opponent;
  });
  if (standing == standings_.end() || id.number >= plan_.pairs) return {};
  const int64_t turn =
      (id.number * std::ssize(standings_)) + (standing - standings_.begin());
  if (IsWanted(turn)) waiting_.emplace(turn, std::move(ended));

  std::vector<PairReport> counted;
  for (; !over(); ++next_to_count_) {
    auto due = waiting_.extract(next_to_count_);
    const size_t index = IndexOf(next_to_count_);
    if (!matchups_[index].open) continue;
    if (due.empty()) break;
    Count(index, due.mapped().pair);
    if (!due.mapped().restored) counted.push_back(std::move(due.mapped().pair));
  }
  return counted;
}

void Tournament::Count(size_t index, const PairReport& pair) {
  Standing& standing = standings_[index];
  Matchup& matchup = matchups_[index];
  const uint64_t fingerprint = pair.fingerprint();
  const bool repeated =
      fingerprint != 0 && !matchup.fingerprints.insert(fingerprint).second;
  standing.Add(pair, repeated);

  matchup.repeats_in_a_row = repeated ? matchup.repeats_in_a_row + 1 : 0;
  standing.only_repeats =
      plan_.test && matchup.repeats_in_a_row >= plan_.patience;
  if (rating::Total(standing.all.pairs) == plan_.pairs ||
      standing.only_repeats ||
      (plan_.test &&
       plan_.test->Verdict(standing) != rating::SprtVerdict::kUndecided)) {
    matchup.open = false;
    --open_;
  }
}

}  // namespace spar::evaluator
