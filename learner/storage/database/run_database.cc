#include "learner/storage/database/run_database.h"

#include <cmath>
#include <functional>
#include <random>
#include <utility>

#include "absl/memory/memory.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "learner/gating/pairs.h"
#include "learner/storage/database/schema.h"

namespace spar::learner {
namespace {

using Row = Sqlite::Row;

// Limits on the games that are kept for people to look at.
constexpr int64_t kMatchesShown = 50;
constexpr uint32_t kPairsShown = 16;
constexpr int kMostMovesShown = 20'000;

// The rows that the table of tallies lacks. It has the sums of each closed
// match, without repeats, so that a resume need not read every pair.
constexpr std::string_view kMissingTallies = R"(
    SELECT id, candidate,
           sum(as_first + as_second = -2), sum(as_first + as_second = -1),
           sum(as_first + as_second = 0), sum(as_first + as_second = 1),
           sum(as_first + as_second = 2),
           count(points), total(points), total(points * points)
    FROM matches CROSS JOIN pairs ON pairs.match_id = id
      LEFT JOIN pair_points USING (match_id, pair)
      LEFT JOIN pair_fingerprints USING (match_id, pair)
    WHERE id > (SELECT coalesce(max(match_id), 0) FROM tallies)
      AND repeated IS NOT 1
    GROUP BY id)";

Candidate CandidateIn(const Row& row) {
  Candidate candidate{.number = row.Integer(0),
                      .stored_at = {.seconds = row.Real(1),
                                    .games = row.Integer(2),
                                    .steps = row.Integer(3),
                                    .flops = row.Real(8)},
                      .match_id = row.Integer(4),
                      .opponent = row.Integer(5),
                      .seed = static_cast<uint64_t>(row.Integer(6))};
  v1::Verdict_Parse("VERDICT_" + absl::AsciiStrToUpper(row.Text(7)),
                    &candidate.verdict);
  return candidate;
}

// Returns whether the pair is a repeat.
absl::StatusOr<bool> AddFingerprint(Sqlite& database, int64_t match_id,
                                    const v1::PairResult& result) {
  if (result.fingerprint() == 0) return false;
  return database.Integer(
      R"(INSERT INTO pair_fingerprints VALUES (?1, ?2, ?3, EXISTS (
           SELECT 1 FROM pair_fingerprints
           WHERE match_id = ?1 AND fingerprint = ?3))
         RETURNING repeated)",
      {match_id, result.pair(), static_cast<int64_t>(result.fingerprint())});
}

absl::Status AddGames(Sqlite& database, int64_t match_id,
                      const v1::PairResult& result) {
  const int moves = result.first_moves_size() + result.second_moves_size();
  if (moves == 0 || moves > kMostMovesShown || result.pair() >= kPairsShown)
    return absl::OkStatus();
  SPAR_RETURN_IF_ERROR(
      database.Run("DELETE FROM pair_games WHERE match_id <= ?",
                   {match_id - kMatchesShown}));
  return database.Run(
      "INSERT INTO pair_games VALUES (?, ?, ?, ?)",
      {match_id, result.pair(), absl::StrJoin(result.first_moves(), " "),
       absl::StrJoin(result.second_moves(), " ")});
}

BoutResult BoutIn(const Row& row) {
  return {.matchup = {row.Integer(0), row.Integer(1), row.Text(2)},
          .anchor_player = static_cast<uint64_t>(row.Integer(9)),
          .points = {row.Integer(3), row.Real(4), row.Real(5)},
          .repeats = row.Integer(10),
          .forfeits = row.Integer(6),
          .seconds = row.Real(7),
          .failure = row.Text(8)};
}

bool IsSound(const BoutResult& bout) {
  const auto& [network, older, anchor] = bout.matchup;
  return older >= 0 && older <= network && bout.points.pairs >= 0 &&
         bout.repeats >= 0 &&
         std::isfinite(bout.points.sum + bout.points.sum_of_squares);
}

// Returns whether the pair is new.
absl::StatusOr<bool> AddBoutFingerprint(Sqlite& database,
                                        const BoutResult& bout, int visits,
                                        const v1::PairResult& pair) {
  if (pair.fingerprint() == 0) return true;
  const auto& [network, older, anchor] = bout.matchup;
  return database.Integer(
      "INSERT OR IGNORE INTO bout_fingerprints VALUES (?, ?, ?, ?, ?, ?) "
      "RETURNING 1",
      {network, older, anchor, static_cast<int64_t>(bout.anchor_player), visits,
       static_cast<int64_t>(pair.fingerprint())});
}

absl::Status InsertBout(Sqlite& database, const BoutResult& bout, int visits,
                        double now) {
  SPAR_RETURN_IF_ERROR(database.Run(
      R"(INSERT INTO bouts VALUES (?1, ?2, iif(?4 = '', ?3, NULL),
           nullif(?4, ''), ?5, ?6, ?7, ?8, ?9, ?10, nullif(?11, '')))",
      {now, bout.matchup.network, bout.matchup.older, bout.matchup.anchor,
       visits, bout.points.pairs, bout.points.sum, bout.points.sum_of_squares,
       bout.forfeits, bout.seconds, bout.failure}));
  return database.Run(
      "INSERT INTO bout_details VALUES (last_insert_rowid(), ?, ?)",
      {static_cast<int64_t>(bout.anchor_player), bout.repeats});
}

v1::RunStatus MetricsIn(const Row& row) {
  v1::RunStatus status;
  status.set_seconds(row.Real(0));
  status.set_games(row.Integer(1));
  status.set_positions(row.Integer(2));
  status.set_steps(row.Integer(5));
  status.set_samples(row.Integer(6));
  v1::MeanLosses& losses = *status.mutable_losses();
  losses.set_policy(row.Real(8));
  losses.set_reply(row.Real(9));
  losses.set_value(row.Real(10));
  losses.set_score(row.Real(11));
  losses.set_ownership(row.Real(12));
  return status;
}

}  // namespace

RunDatabase::RunDatabase(Sqlite database, std::string run_id)
    : run_id_(std::move(run_id)), sqlite_(std::move(database)) {}

RunDatabase::~RunDatabase() {
  // The log is whole without it, and the next learner tries again.
  if (writer_ && writer_->ahead()) writer_->Publish(sqlite_).IgnoreError();
}

absl::StatusOr<std::unique_ptr<RunDatabase>> RunDatabase::Read(
    const RunFolder& folder) {
  return Of(ReadDatabase(folder));
}

absl::StatusOr<std::unique_ptr<RunDatabase>> RunDatabase::Of(
    absl::StatusOr<Sqlite> read) {
  SPAR_ASSIGN_OR_RETURN(Sqlite database, std::move(read));
  SPAR_RETURN_IF_ERROR(MigrateSchema(database));
  SPAR_ASSIGN_OR_RETURN(std::string run_id,
                        database.Text("SELECT id FROM run"));
  return absl::WrapUnique(
      new RunDatabase(std::move(database), std::move(run_id)));
}

absl::StatusOr<std::unique_ptr<RunDatabase>> RunDatabase::Create(
    std::string run_id) {
  if (std::random_device entropy; run_id.empty())
    run_id = absl::StrFormat("%08x%08x", entropy(), entropy());
  SPAR_ASSIGN_OR_RETURN(Sqlite database, Sqlite::FromImage("", "run.db"));
  SPAR_RETURN_IF_ERROR(CreateSchema(database));
  SPAR_RETURN_IF_ERROR(
      database.Run("INSERT INTO run VALUES (?, datetime('now'))", {run_id}));
  return Of(std::move(database));
}

absl::Status RunDatabase::KeepIn(const RunFolder& folder) {
  const absl::MutexLock lock(mutex_);
  DatabaseWriter& writer = writer_.emplace(folder);
  sqlite_.SetCommitHook(std::bind_front(&DatabaseWriter::Commit, &writer));
  return writer.Publish(sqlite_);
}

absl::StatusOr<int64_t> RunDatabase::Length() {
  const absl::MutexLock lock(mutex_);
  return sqlite_.Integer(
      "SELECT (SELECT count(*) FROM models) + (SELECT count(*) FROM metrics)");
}

absl::Status RunDatabase::Check() {
  std::vector<int> visits;
  {
    const absl::MutexLock lock(mutex_);
    SPAR_RETURN_IF_ERROR(sqlite_.CheckIntegrity());
    SPAR_RETURN_IF_ERROR(CheckSchema(sqlite_));
  }
  SPAR_RETURN_IF_ERROR(
      Query("SELECT DISTINCT visits FROM bouts", {},
            [&](const Row& row) { visits.push_back(row.Integer(0)); }));
  for (const int each : visits) SPAR_RETURN_IF_ERROR(Bouts(each).status());
  return Candidates().status();
}

absl::Status RunDatabase::Query(std::string_view sql, Sqlite::Values values,
                                const Sqlite::RowVisitor& on_row) {
  const absl::MutexLock lock(mutex_);
  return sqlite_.Run(sql, values, on_row);
}

absl::StatusOr<std::vector<Candidate>> RunDatabase::Candidates() {
  const absl::MutexLock lock(mutex_);
  std::vector<Candidate> candidates;
  SPAR_RETURN_IF_ERROR(sqlite_.Run(
      R"(SELECT number, seconds, games, steps, id, opponent, seed, verdict,
                flops
         FROM models LEFT JOIN model_flops USING (number)
           LEFT JOIN matches ON candidate = number
         ORDER BY number)",
      {}, [&](const Row& row) { candidates.push_back(CandidateIn(row)); }));
  for (int64_t i = 0; i < std::ssize(candidates); ++i) {
    const Candidate& candidate = candidates[i];
    if (candidate.number != i || candidate.opponent < 0 ||
        candidate.opponent > i) {
      return absl::DataLossError(
          absl::StrCat("run.db is damaged at model ", i));
    }
  }
  SPAR_RETURN_IF_ERROR(sqlite_.Run(
      absl::StrCat("SELECT * FROM tallies UNION ALL ", kMissingTallies), {},
      [&](const Row& row) {
        const size_t number = row.Integer(1);
        if (number >= candidates.size()) return;
        Candidate& candidate = candidates[number];
        for (size_t bin = 0; bin < candidate.pairs.size(); ++bin)
          candidate.pairs[bin] = row.Integer(2 + bin);
        candidate.points = {row.Integer(7), row.Real(8), row.Real(9)};
      }));
  return candidates;
}

absl::Status RunDatabase::AddCandidate(Candidate& candidate) {
  const absl::MutexLock lock(mutex_);
  return sqlite_.Transact([&] {
    const RunCounters& at = candidate.stored_at;
    SPAR_RETURN_IF_ERROR(
        sqlite_.Run("INSERT INTO models VALUES (?, ?, ?, ?, 0)",
                    {candidate.number, at.seconds, at.games, at.steps}));
    SPAR_RETURN_IF_ERROR(sqlite_.Run("REPLACE INTO model_flops VALUES (?, ?)",
                                     {candidate.number, at.flops}));
    if (candidate.number == 0) return absl::OkStatus();
    return sqlite_.Run(
        "INSERT INTO matches VALUES (NULL, ?, ?, ?, NULL) RETURNING id",
        {candidate.number, candidate.opponent,
         static_cast<int64_t>(candidate.seed)},
        [&](const Row& row) { candidate.match_id = row.Integer(0); });
  });
}

absl::Status RunDatabase::CloseMatch(int64_t match_id, v1::Verdict verdict) {
  const absl::MutexLock lock(mutex_);
  return sqlite_.Transact([&] {
    SPAR_RETURN_IF_ERROR(
        sqlite_.Run("UPDATE matches SET verdict = ? WHERE id = ?",
                    {VerdictName(verdict), match_id}));
    return sqlite_.Run(absl::StrCat("INSERT INTO tallies ", kMissingTallies));
  });
}

absl::Status RunDatabase::AddStart(const v1::Start& start,
                                   std::string_view config,
                                   std::span<const std::string> settings,
                                   std::span<const v1::Parent> parents) {
  const absl::MutexLock lock(mutex_);
  return sqlite_.Transact([&] {
    SPAR_RETURN_IF_ERROR(
        sqlite_.Run("INSERT INTO starts VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                    {start.seconds(), start.games(), start.version(),
                     static_cast<int64_t>(start.seed()), start.config_name(),
                     start.limits(), start.group(), config}));
    for (const v1::Parent& parent : parents) {
      SPAR_RETURN_IF_ERROR(
          sqlite_.Run("INSERT INTO parents VALUES (?, ?, ?, ?, ?, ?, ?)",
                      {parent.kind(), parent.path(), parent.origin(),
                       parent.games(), parent.trainable_positions(),
                       parent.steps(), parent.flops_counted() ? 1 : 0}));
    }
    for (const std::string& setting : settings) {
      SPAR_RETURN_IF_ERROR(
          sqlite_.Run("INSERT INTO settings VALUES (?, ?, ?)",
                      {start.seconds(), start.games(), setting}));
    }
    return absl::OkStatus();
  });
}

absl::StatusOr<v1::Lineage> RunDatabase::Lineage() {
  v1::Lineage lineage;
  SPAR_RETURN_IF_ERROR(
      Query("SELECT * FROM starts ORDER BY rowid", {}, [&](const Row& row) {
        v1::Start& start = *lineage.add_starts();
        start.set_seconds(row.Real(0));
        start.set_games(row.Integer(1));
        start.set_version(row.Text(2));
        start.set_seed(row.Integer(3));
        start.set_config_name(row.Text(4));
        start.set_limits(row.Text(5));
        start.set_group(row.Text(6));
      }));
  SPAR_RETURN_IF_ERROR(
      Query("SELECT * FROM parents ORDER BY rowid", {}, [&](const Row& row) {
        v1::Parent& parent = *lineage.add_parents();
        parent.set_kind(row.Text(0));
        parent.set_path(row.Text(1));
        parent.set_origin(row.Text(2));
        parent.set_games(row.Integer(3));
        parent.set_trainable_positions(row.Integer(4));
        parent.set_steps(row.Integer(5));
        parent.set_flops_counted(row.Integer(6) != 0);
      }));
  SPAR_RETURN_IF_ERROR(
      Query("SELECT * FROM settings ORDER BY rowid", {}, [&](const Row& row) {
        v1::SettingChange& change = *lineage.add_settings();
        change.set_seconds(row.Real(0));
        change.set_games(row.Integer(1));
        change.set_setting(row.Text(2));
      }));
  return lineage;
}

absl::StatusOr<std::string> RunDatabase::ConfigOfLastStart() {
  const absl::MutexLock lock(mutex_);
  return sqlite_.Text("SELECT config FROM starts ORDER BY rowid DESC LIMIT 1");
}

absl::Status RunDatabase::AddHeldOutLosses(const RunCounters& now,
                                           const v1::MeanLosses& losses) {
  const absl::MutexLock lock(mutex_);
  return sqlite_.Run(
      "INSERT INTO held_out VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
      {now.seconds, now.steps, now.flops, losses.policy(), losses.reply(),
       losses.value(), losses.score(), losses.ownership()});
}

absl::StatusOr<std::vector<std::string>> RunDatabase::Settings() {
  std::vector<std::string> settings;
  SPAR_RETURN_IF_ERROR(
      Query("SELECT setting FROM settings ORDER BY rowid", {},
            [&](const Row& row) { settings.push_back(row.Text(0)); }));
  return settings;
}

absl::StatusOr<std::vector<uint32_t>> RunDatabase::ReportedPairs(
    int64_t match_id) {
  std::vector<uint32_t> pairs;
  SPAR_RETURN_IF_ERROR(
      Query("SELECT pair FROM pairs WHERE match_id = ?", {match_id},
            [&](const Row& row) { pairs.push_back(row.Integer(0)); }));
  return pairs;
}

absl::StatusOr<std::vector<v1::PairResult>> RunDatabase::AddPairs(
    int64_t match_id, std::span<const v1::PairResult> results) {
  const absl::MutexLock lock(mutex_);
  std::vector<v1::PairResult> distinct;
  SPAR_RETURN_IF_ERROR(sqlite_.Transact([&]() -> absl::Status {
    for (const v1::PairResult& result : results) {
      SPAR_RETURN_IF_ERROR(
          sqlite_.Run("INSERT INTO pairs VALUES (?, ?, ?, ?, ?)",
                      {match_id, result.pair(), result.as_first(),
                       result.as_second(), result.moves()}));
      if (result.has_points()) {
        SPAR_RETURN_IF_ERROR(
            sqlite_.Run("INSERT INTO pair_points VALUES (?, ?, ?)",
                        {match_id, result.pair(), result.points()}));
      }
      SPAR_RETURN_IF_ERROR(AddGames(sqlite_, match_id, result));
      SPAR_ASSIGN_OR_RETURN(const bool repeated,
                            AddFingerprint(sqlite_, match_id, result));
      if (!repeated) distinct.push_back(result);
    }
    return absl::OkStatus();
  }));
  return distinct;
}

absl::StatusOr<BoutResults> RunDatabase::Bouts(int visits) {
  const absl::MutexLock lock(mutex_);
  BoutResults results;
  SPAR_RETURN_IF_ERROR(
      sqlite_.Run("SELECT name, player FROM anchors", {}, [&](const Row& row) {
        results.anchor_players[row.Text(0)] = row.Integer(1);
      }));
  bool sound = true;
  SPAR_RETURN_IF_ERROR(sqlite_.Run(
      R"(SELECT network, older, anchor, pairs, points, squared_points, forfeits,
                core_seconds, failure, anchor_player, repeats
         FROM bouts LEFT JOIN bout_details ON bout = bouts.rowid
         WHERE visits = ? ORDER BY bouts.rowid)",
      {visits}, [&](const Row& row) {
        const BoutResult bout = BoutIn(row);
        sound = sound && IsSound(bout);
        results.Add(bout);
      }));
  if (sound) return results;
  return absl::DataLossError("run.db is damaged in its table bouts");
}

absl::StatusOr<BoutResult> RunDatabase::AddBout(
    const BoutResult& bout, std::span<const v1::PairResult> pairs, int visits,
    double now) {
  const absl::MutexLock lock(mutex_);
  BoutResult counted = bout;
  SPAR_RETURN_IF_ERROR(sqlite_.Transact([&]() -> absl::Status {
    for (const v1::PairResult& pair : pairs) {
      SPAR_ASSIGN_OR_RETURN(const bool is_new,
                            AddBoutFingerprint(sqlite_, bout, visits, pair));
      if (is_new) {
        counted.points.Add(PointsPerGame(pair));
      } else {
        ++counted.repeats;
      }
    }
    return InsertBout(sqlite_, counted, visits, now);
  }));
  return counted;
}

absl::Status RunDatabase::SetAnchorPlayer(const std::string& name,
                                          uint64_t player) {
  const absl::MutexLock lock(mutex_);
  return sqlite_.Run("INSERT OR REPLACE INTO anchors VALUES (?, ?)",
                     {name, static_cast<int64_t>(player)});
}

absl::Status RunDatabase::SetRatings(std::span<const double> ratings) {
  const absl::MutexLock lock(mutex_);
  return sqlite_.Transact([&] {
    for (int64_t number = 0; number < std::ssize(ratings); ++number) {
      SPAR_RETURN_IF_ERROR(
          sqlite_.Run("UPDATE models SET elo = ? WHERE number = ?",
                      {ratings[number], number}));
    }
    return absl::OkStatus();
  });
}

absl::Status RunDatabase::AddMetrics(const v1::RunStatus& status) {
  const absl::MutexLock lock(mutex_);
  const v1::MeanLosses& losses = status.losses();
  return sqlite_.Run(
      "INSERT INTO metrics VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      {status.seconds(), status.games(), status.positions(),
       status.trainable_positions(), status.window_positions(), status.steps(),
       status.samples(), status.learning_rate(), losses.policy(),
       losses.reply(), losses.value(), losses.score(), losses.ownership()});
}

absl::StatusOr<v1::RunStatus> RunDatabase::MetricsAt(double seconds) {
  v1::RunStatus status;
  SPAR_RETURN_IF_ERROR(Query(
      "SELECT * FROM metrics WHERE seconds <= ? ORDER BY rowid DESC LIMIT 1",
      {seconds}, [&](const Row& row) { status = MetricsIn(row); }));
  return status;
}

absl::StatusOr<std::vector<v1::RunStatus>> RunDatabase::SampleMetrics(
    int count) {
  const absl::MutexLock lock(mutex_);
  SPAR_ASSIGN_OR_RETURN(const int64_t rows,
                        sqlite_.Integer("SELECT max(rowid) FROM metrics"));
  std::vector<v1::RunStatus> sample;
  SPAR_RETURN_IF_ERROR(sqlite_.Run(
      R"(WITH RECURSIVE wanted(id) AS
           (SELECT ?1 UNION ALL SELECT id + ?1 FROM wanted WHERE id < ?2)
         SELECT * FROM metrics WHERE rowid IN wanted ORDER BY rowid)",
      {(rows / count) + 1, rows},
      [&](const Row& row) { sample.push_back(MetricsIn(row)); }));
  return sample;
}

absl::StatusOr<int64_t> RunDatabase::GamesLastSeen() {
  const absl::MutexLock lock(mutex_);
  return sqlite_.Integer(
      R"(SELECT max(games) FROM (
           SELECT games FROM metrics WHERE rowid = (SELECT max(rowid) FROM metrics)
           UNION ALL
           SELECT games FROM models WHERE number = (SELECT max(number) FROM models)))");
}

}  // namespace spar::learner
