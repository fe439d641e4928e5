#ifndef SPAR_LEARNER_STORAGE_DATABASE_RUN_DATABASE_H_
#define SPAR_LEARNER_STORAGE_DATABASE_RUN_DATABASE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "learner/storage/database/bout_results.h"
#include "learner/storage/database/candidate.h"
#include "learner/storage/database/database_file.h"
#include "learner/storage/database/sqlite.h"
#include "proto/service.pb.h"

namespace spar::learner {

// The run's networks, matches, bouts and metrics. Thread-safe.
class RunDatabase {
 public:
  // For a reader. It has the database of that moment, and writes nothing.
  static absl::StatusOr<std::unique_ptr<RunDatabase>> Read(
      const RunFolder& folder);

  // Migrates it, or passes on a failure to read it. Damage is kDataLoss.
  static absl::StatusOr<std::unique_ptr<RunDatabase>> Of(
      absl::StatusOr<Sqlite> read);
  // One with no rows. Without an ID, it draws one.
  static absl::StatusOr<std::unique_ptr<RunDatabase>> Create(
      std::string run_id = "");

  ~RunDatabase();

  // Writes it to the folder, whose lock the caller holds. From then on, each
  // change is on disk when its function returns.
  absl::Status KeepIn(const RunFolder& folder);

  // Drawn when the database was made.
  const std::string& run_id() const { return run_id_; }

  // Reads all of it, to find damage.
  absl::Status Check();
  // It grows as the run goes on.
  absl::StatusOr<int64_t> Length();
  // For a reader's own SELECT.
  absl::Status Query(std::string_view sql, Sqlite::Values values,
                     const Sqlite::RowVisitor& on_row);

  // In order of number, from 0 and without gaps.
  absl::StatusOr<std::vector<Candidate>> Candidates();
  absl::StatusOr<std::vector<uint32_t>> ReportedPairs(int64_t match_id);

  // Opens its match too, if it is not number 0, and sets its match_id.
  absl::Status AddCandidate(Candidate& candidate);
  // Returns those that repeat no earlier pair of the match.
  absl::StatusOr<std::vector<v1::PairResult>> AddPairs(
      int64_t match_id, std::span<const v1::PairResult> results);
  absl::Status CloseMatch(int64_t match_id, v1::Verdict verdict);

  // Of the bouts that were played at so many visits, and against the players
  // whom the anchors' names stand for now.
  absl::StatusOr<BoutResults> Bouts(int visits);
  // Returns the bout with the points and the repeats of these pairs.
  absl::StatusOr<BoutResult> AddBout(const BoutResult& bout,
                                     std::span<const v1::PairResult> pairs,
                                     int visits, double now);
  absl::Status SetAnchorPlayer(const std::string& name, uint64_t player);
  // Each candidate's Elo, by number. They are kept for users' own queries.
  absl::Status SetRatings(std::span<const double> ratings);

  // The changes of the config, in the order in which they were made.
  absl::StatusOr<std::vector<std::string>> Settings();
  // With the text of its config, and the settings and parents that it brings.
  absl::Status AddStart(const v1::Start& start, std::string_view config,
                        std::span<const std::string> settings,
                        std::span<const v1::Parent> parents);
  absl::StatusOr<v1::Lineage> Lineage();
  // Empty if no start is on record.
  absl::StatusOr<std::string> ConfigOfLastStart();

  absl::Status AddHeldOutLosses(const RunCounters& now,
                                const v1::MeanLosses& losses);
  absl::Status AddMetrics(const v1::RunStatus& status);
  // The last metrics up to then, or zeros.
  absl::StatusOr<v1::RunStatus> MetricsAt(double seconds);
  // Up to `count` of them, evenly spaced and in the order they were added.
  absl::StatusOr<std::vector<v1::RunStatus>> SampleMetrics(int count);
  // The games that the run had at its last metrics or its last candidate.
  absl::StatusOr<int64_t> GamesLastSeen();

 private:
  RunDatabase(Sqlite database, std::string run_id);

  const std::string run_id_;
  absl::Mutex mutex_;
  Sqlite sqlite_ ABSL_GUARDED_BY(mutex_);
  std::optional<DatabaseWriter> writer_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_STORAGE_DATABASE_RUN_DATABASE_H_
