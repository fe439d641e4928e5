#include "learner/storage/audit_log.h"

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "learner/storage/segment.h"
#include "learner/training/replay.h"

namespace spar {
namespace {

constexpr int kSegmentsPerProgressLine = 16;

// A set of game IDs, kept as ranges of sequence numbers. It owes nothing to the
// log's own high-water marks, and so can check them.
class GameIds {
 public:
  // Says whether the ID is new.
  bool Insert(const v1::GameRecord& game) {
    std::map<uint64_t, uint64_t>& ranges = ranges_[game.actor()];
    const uint64_t sequence = game.sequence();
    if (auto range = ranges.upper_bound(sequence); range != ranges.begin()) {
      uint64_t& last = (--range)->second;
      if (sequence <= last) return false;
      if (sequence == last + 1) {
        last = sequence;
        return true;
      }
    }
    ranges[sequence] = sequence;
    return true;
  }

 private:
  absl::flat_hash_map<uint64_t, std::map<uint64_t, uint64_t>> ranges_;
};

// Takes the segments from the oldest on.
class LogAuditor {
 public:
  LogAuditor(Path dir, const LogExpectations& expected, Audit& audit)
      : dir_(std::move(dir)), expected_(expected), audit_(audit) {}

  void Check(int64_t number, bool is_last) {
    const Path path = SegmentPath(dir_, number);
    const auto segment = Segment::Read(FileSystem::Real(), path);
    if (absl::IsNotFound(segment.status()) && expected_.live &&
        expected_.may_be_pruned) {
      previous_ = 0;
      return;
    }
    if (previous_ > 0 && number > previous_ + 1) {
      Problem(SegmentPath(dir_, previous_ + 1), "this segment is missing",
              AndMore(number - previous_ - 1));
    }
    if (segment.ok()) {
      CheckSummary(*segment, number);
      CheckFrames(*segment, is_last);
      CheckGames(*segment);
    } else {
      audit_.problems.emplace_back(segment.status().message());
    }
    previous_ = number;
  }

  void CheckTotal() {
    if (counted_ >= expected_.least_games) return;
    Problem(dir_, "the log ends at game ", counted_,
            ", but the run had reached ", expected_.least_games);
  }

 private:
  static std::string AndMore(int64_t all) {
    return all > 1 ? absl::StrCat(" (and ", all - 1, " more)") : "";
  }

  void Problem(const Path& path, const auto&... words) {
    audit_.problems.push_back(absl::StrCat(path.string(), ": ", words...));
  }

  void CheckSummary(const Segment& segment, int64_t number) {
    const std::optional<v1::LogSummary>& summary = segment.before();
    if (!summary) {
      if (segment.games() > 0 && !segment.FollowsDamage(0))
        Problem(segment.path(), "its summary is missing");
      return;
    }
    const int64_t before = summary->games();
    if (previous_ == 0 && number > 1) {
      audit_.deleted_games = before - audit_.games;
      const bool explained = expected_.may_be_pruned;
      (explained ? audit_.notes : audit_.problems)
          .push_back(absl::StrCat(
              dir_.string(), ": the first ", before, " games ",
              explained ? "have been deleted under a retention limit"
                        : "are missing, and no retention limit explains it"));
    } else if (before != counted_) {
      Problem(segment.path(), "it follows on from game ", before,
              ", but the segments before it end at game ", counted_);
    }
    counted_ = before;
  }

  void CheckFrames(const Segment& segment, bool is_last) {
    if (const auto damage = segment.damage(); !damage.empty()) {
      Problem(segment.path(), "a damaged record at byte ", damage.front(),
              AndMore(std::ssize(damage)));
    }
    if (segment.good_size() == segment.size()) return;
    if (!is_last) {
      Problem(segment.path(), "it is damaged from byte ", segment.good_size(),
              " to its end");
    } else if (!expected_.live) {
      audit_.notes.push_back(
          absl::StrCat(segment.path().string(), ": a torn record at byte ",
                       segment.good_size(), ", which the next learner drops"));
    }
  }

  void CheckGames(const Segment& segment) {
    absl::Status first_fault;
    int faults = 0;
    for (int i = 0; i < segment.games(); ++i) {
      const absl::Status status = CheckGame(segment, i);
      first_fault.Update(status);
      if (!status.ok()) ++faults;
    }
    if (faults > 0)
      Problem(segment.path(), first_fault.message(), AndMore(faults));
    counted_ += segment.games();
    audit_.games += segment.games();
    ++audit_.segments;
  }

  absl::Status CheckGame(const Segment& segment, int index) {
    SPAR_ASSIGN_OR_RETURN(const v1::GameRecord game, segment.Game(index));
    audit_.positions += game.moves_size();
    absl::Status fault;
    if (!seen_.Insert(game)) {
      fault = absl::DataLossError("it is stored twice");
    } else if (expected_.game != nullptr) {
      fault = Replay(game, *expected_.game, /*lambda=*/1).status();
    }
    if (fault.ok()) return fault;
    return absl::DataLossError(absl::StrFormat(
        "game %016x-%d: %s", game.actor(), game.sequence(), fault.message()));
  }

  const Path dir_;
  const LogExpectations& expected_;
  Audit& audit_;
  GameIds seen_;
  int64_t previous_ = 0;  // The last segment's number.
  int64_t counted_ = 0;   // The run's games up to its end.
};

}  // namespace

void AuditLog(const Path& dir, const LogExpectations& expected,
              const AuditOptions& options, Audit& audit) {
  const auto numbers = ListSegments(FileSystem::Real(), dir);
  if (!numbers.ok()) {
    audit.problems.emplace_back(numbers.status().message());
    return;
  }
  LogAuditor auditor(dir, expected, audit);
  int done = 0;
  for (const int64_t number : *numbers) {
    if (options.stop.stop_requested()) return;
    auditor.Check(number, /*is_last=*/number == numbers->back());
    if (++done % kSegmentsPerProgressLine == 0) {
      options.progress(
          absl::StrCat("checked ", done, " of ", numbers->size(), " segments"));
    }
  }
  auditor.CheckTotal();
}

}  // namespace spar
