#ifndef SPAR_EXPERIMENTS_RESULT_LOG_H_
#define SPAR_EXPERIMENTS_RESULT_LOG_H_

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "base/files.h"
#include "rating/joint_ratings.h"
#include "rating/points.h"

namespace spar::experiments {

struct PairOutcome {
  double points = 0;         // The player's, per game.
  uint64_t fingerprint = 0;  // As in PairReport.
};

// The results of all comparisons that share a file, which is only added to.
// Players go by their IDs. docs/formats.md has the format.
class ResultLog {
 public:
  // Takes up the results at so many visits. The file need not exist yet.
  static absl::StatusOr<ResultLog> Open(const Path& path, int visits);

  // The player's ID must be less than the opponent's, so that a repeat has the
  // same fingerprint.
  absl::Status Add(const std::string& player, const std::string& opponent,
                   std::span<const PairOutcome> pairs);

  // Repeats included.
  int64_t PairsPlayed(const std::string& one, const std::string& other) const;
  // Among these players, by their places, and without repeats.
  std::vector<rating::HeadToHead> Pairings(
      std::span<const std::string> players) const;

 private:
  struct Tally {
    int64_t played = 0;
    rating::PointSums points;
    std::set<uint64_t> fingerprints;
  };

  ResultLog(Path path, int visits) : path_(std::move(path)), visits_(visits) {}

  absl::Status Read(std::string_view line);
  void Count(const std::string& player, const std::string& opponent,
             std::span<const PairOutcome> pairs);

  Path path_;
  int visits_;
  std::map<std::pair<std::string, std::string>, Tally> tallies_;
};

}  // namespace spar::experiments

#endif  // SPAR_EXPERIMENTS_RESULT_LOG_H_
