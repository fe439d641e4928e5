#ifndef SPAR_EVALUATOR_MATCH_TOURNAMENT_H_
#define SPAR_EVALUATOR_MATCH_TOURNAMENT_H_

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "evaluator/match/match.h"
#include "evaluator/match/standing.h"

namespace spar::evaluator {

struct TournamentPlan {
  int players = 2;
  bool gauntlet = false;  // The first meets the others, who do not meet.
  int64_t pairs = 1;      // The most that any two play.
  std::optional<MatchTest> test = std::nullopt;
  // A test is given up after so many repeated pairs in a row.
  int64_t patience = rating::kMostRepeatsInARow;
  Share share = {};  // Of the pairs' numbers: the rest are played elsewhere.
};

// Says which pair to play next, and counts the results. Every two who meet play
// their first pair, then all their second, and so on, so that the standings are
// fair at any time.
//
// Pairs are counted in that order too. Taking them as they end would let short
// games sway a sequential test, and timing change a seeded match.
class Tournament {
 public:
  explicit Tournament(const TournamentPlan& plan);

  // Takes a pair that is on record already, from an earlier session or a share.
  void Restore(const PairReport& pair);

  std::optional<PairId> Next();

  // Returns the pairs of this session whose turn to be counted has now come.
  std::vector<PairReport> Add(const PairReport& pair);

  // Returns those that still wait for earlier ones, which will now never end.
  // They are counted unless there is a test.
  std::vector<PairReport> Flush();

  // How many pairs of each two players have been handed out or passed over, and
  // are yet to be counted.
  int64_t lead() const {
    return (next_to_play_ - next_to_count_) / std::ssize(matchups_);
  }
  bool over() const { return open_ == 0; }
  const std::vector<Standing>& standings() const { return standings_; }

 private:
  // What is kept for each standing.
  struct Matchup {
    bool open = true;
    absl::flat_hash_set<uint64_t> fingerprints;
    int64_t repeats_in_a_row = 0;
  };
  struct Ended {
    PairReport pair;
    bool restored;
  };

  // A turn is a pair's place in the order of the whole tournament.
  size_t IndexOf(int64_t turn) const { return turn % matchups_.size(); }
  bool IsWanted(int64_t turn) const;
  std::vector<PairReport> Take(Ended ended);
  void Count(size_t index, const PairReport& pair);

  const TournamentPlan plan_;
  std::vector<Standing> standings_;
  std::vector<Matchup> matchups_;
  int open_ = 0;
  int64_t next_to_play_ = 0;
  int64_t next_to_count_ = 0;
  std::map<int64_t, Ended> waiting_;  // By turn.
};

}  // namespace spar::evaluator

#endif  // SPAR_EVALUATOR_MATCH_TOURNAMENT_H_
