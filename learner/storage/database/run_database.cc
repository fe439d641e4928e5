#include "learner/storage/database/run_database.h"

#include <array>
#include <cmath>
#include <functional>
#include <random>
#include <utility>

#include "absl/memory/memory.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "learner/gating/pairs.h"

namespace spar::learner {
namespace {

constexpr const char* kTalliesTable =
    "CREATE TABLE IF NOT EXISTS tallies (match_id INTEGER PRIMARY KEY, "
    "candidate INTEGER, minus_two INTEGER, minus_one INTEGER, zero INTEGER, "
    "plus_one INTEGER, plus_two INTEGER, point_pairs INTEGER, points REAL, "
    "squared_points REAL)";

constexpr const char* kLastTallied =
    "(SELECT coalesce(max(match_id), 0) FROM tallies)";

// A query for the rows that the matches with an ID above `last` should have.
absl::StatusOr<std::string> TalliesAfter(Sqlite& database,
                                         std::string_view last) {
  SPAR_ASSIGN_OR_RETURN(const bool for_points,
                        database.HasTable("pair_points"));
  SPAR_ASSIGN_OR_RETURN(const bool may_repeat,
                        database.HasTable("pair_fingerprints"));
  return absl::StrCat(
      R"(SELECT id, candidate,
                sum(as_first + as_second = -2), sum(as_first + as_second = -1),
                sum(as_first + as_second = 0), sum(as_first + as_second = 1),
                sum(as_first + as_second = 2), )",
      for_points ? "count(points), total(points), total(points * points)"
                 : "0, 0, 0",
      " FROM matches CROSS JOIN pairs ON pairs.match_id = id",
      for_points ? " LEFT JOIN pair_points USING (match_id, pair)" : "",
      may_repeat ? " LEFT JOIN pair_fingerprints USING (match_id, pair)" : "",
      " WHERE id > ", last, may_repeat ? " AND repeated IS NOT 1" : "",
      " GROUP BY id");
}

}  // namespace

absl::Status StoreTallies(Sqlite& database) {
  SPAR_RETURN_IF_ERROR(database.Run(kTalliesTable));
  SPAR_ASSIGN_OR_RETURN(const auto query, TalliesAfter(database, kLastTallied));
  return database.Run("INSERT INTO tallies " + query);
}

absl::Status ReadTallies(Sqlite& database, std::span<Candidate> candidates) {
  SPAR_ASSIGN_OR_RETURN(const bool has_table, database.HasTable("tallies"));
  SPAR_ASSIGN_OR_RETURN(std::string query,
                        TalliesAfter(database, has_table ? kLastTallied : "0"));
  if (has_table) query = "SELECT * FROM tallies UNION ALL " + query;
  return database.Run(query, {}, [candidates](const Sqlite::Row& row) {
    const size_t number = row.Integer(1);
    if (number >= candidates.size()) return;
    Candidate& candidate = candidates[number];
    for (size_t bin = 0; bin < candidate.pairs.size(); ++bin)
      candidate.pairs[bin] = row.Integer(2 + bin);
    candidate.points = {row.Integer(7), row.Real(8), row.Real(9)};
  });
}

namespace {

using Row = Sqlite::Row;

constexpr int64_t kDatabaseVersion = 1;

constexpr std::array kSchema = {
    "CREATE TABLE run (id TEXT NOT NULL, created TEXT NOT NULL)",
    "CREATE TABLE settings (seconds REAL, games INTEGER, setting TEXT)",
    "CREATE TABLE models (number INTEGER PRIMARY KEY, seconds REAL, "
    "games INTEGER, steps INTEGER, elo REAL)",
    "CREATE TABLE matches (id INTEGER PRIMARY KEY, candidate INTEGER, "
    "opponent INTEGER, seed INTEGER, verdict TEXT)",
    "CREATE TABLE pairs (match_id INTEGER, pair INTEGER, as_first INTEGER, "
    "as_second INTEGER, moves INTEGER, PRIMARY KEY (match_id, pair))",
    "CREATE TABLE metrics (seconds REAL, games INTEGER, positions INTEGER, "
    "trainable_positions INTEGER, window_positions INTEGER, steps INTEGER, "
    "samples INTEGER, learning_rate REAL, policy_loss REAL, reply_loss REAL, "
    "value_loss REAL, score_loss REAL, ownership_loss REAL)",
};

// "promoted", "rejected" or "skipped".
std::string NameOf(v1::Verdict verdict) {
  return absl::AsciiStrToLower(
      absl::StripPrefix(v1::Verdict_Name(verdict), "VERDICT_"));
}

Candidate CandidateIn(const Row& row) {
  Candidate candidate{.number = row.Integer(0),
                      .stored_at = {.seconds = row.Real(1),
                                    .games = row.Integer(2),
                                    .steps = row.Integer(3)},
                      .match_id = row.Integer(4),
                      .opponent = row.Integer(5),
                      .seed = static_cast<uint64_t>(row.Integer(6))};
  v1::Verdict_Parse("VERDICT_" + absl::AsciiStrToUpper(row.Text(7)),
                    &candidate.verdict);
  return candidate;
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

absl::Status RunDatabase::Check() {
  SPAR_ASSIGN_OR_RETURN(const std::vector<int> visits, CheckTables());
  for (const int each : visits) SPAR_RETURN_IF_ERROR(Bouts(each).status());
  return Candidates().status();
}

absl::StatusOr<std::vector<int>> RunDatabase::CheckTables() {
  const absl::MutexLock lock(mutex_);
  SPAR_RETURN_IF_ERROR(sqlite_.CheckIntegrity());
  for (const char* table : kSchema) {
    bool found = false;
    SPAR_RETURN_IF_ERROR(
        sqlite_.Run("SELECT 1 FROM sqlite_schema WHERE sql = ?", {table},
                    [&found](const Row&) { found = true; }));
    if (!found)
      return absl::DataLossError(sqlite_.source().string() +
                                 " has a table that is missing or changed");
  }
  std::vector<int> visits;
  SPAR_ASSIGN_OR_RETURN(const bool has_bouts, sqlite_.HasTable("bouts"));
  if (!has_bouts) return visits;
  SPAR_RETURN_IF_ERROR(sqlite_.Run(
      "SELECT DISTINCT visits FROM bouts", {},
      [&visits](const Row& row) { visits.push_back(row.Integer(0)); }));
  return visits;
}

absl::StatusOr<int64_t> RunDatabase::Length() {
  const absl::MutexLock lock(mutex_);
  int64_t rows = 0;
  SPAR_RETURN_IF_ERROR(sqlite_.Run(
      "SELECT (SELECT count(*) FROM models) + (SELECT count(*) FROM metrics)",
      {}, [&rows](const Row& row) { rows = row.Integer(0); }));
  return rows;
}

absl::StatusOr<std::unique_ptr<RunDatabase>> RunDatabase::Of(
    absl::StatusOr<Sqlite> read) {
  SPAR_ASSIGN_OR_RETURN(Sqlite database, std::move(read));
  const std::string name = database.source();
  int64_t version = 0;
  SPAR_RETURN_IF_ERROR(
      database.Run("PRAGMA user_version", {},
                   [&](const Row& row) { version = row.Integer(0); }));
  if (version <= 0) return absl::DataLossError(name + " is empty");
  if (version != kDatabaseVersion) {
    return absl::FailedPreconditionError(
        absl::StrCat(name, " has format version ", version,
                     ", but this Spar reads version ", kDatabaseVersion));
  }
  std::string run_id;
  SPAR_RETURN_IF_ERROR(database.Run(
      "SELECT id FROM run", {}, [&](const Row& row) { run_id = row.Text(0); }));
  return absl::WrapUnique(
      new RunDatabase(std::move(database), std::move(run_id)));
}

absl::StatusOr<std::unique_ptr<RunDatabase>> RunDatabase::Create(
    std::string run_id) {
  if (std::random_device entropy; run_id.empty())
    run_id = absl::StrFormat("%08x%08x", entropy(), entropy());
  SPAR_ASSIGN_OR_RETURN(Sqlite database, Sqlite::FromImage("", "run.db"));
  for (const char* table : kSchema) SPAR_RETURN_IF_ERROR(database.Run(table));
  SPAR_RETURN_IF_ERROR(
      database.Run("INSERT INTO run VALUES (?, datetime('now'))", {run_id}));
  SPAR_RETURN_IF_ERROR(
      database.Run(absl::StrCat("PRAGMA user_version = ", kDatabaseVersion)));
  return Of(std::move(database));
}

absl::Status RunDatabase::KeepIn(const RunFolder& folder) {
  const absl::MutexLock lock(mutex_);
  DatabaseWriter& writer = writer_.emplace(folder);
  sqlite_.SetCommitHook(std::bind_front(&DatabaseWriter::Commit, &writer));
  return writer.Publish(sqlite_);
}

absl::StatusOr<std::vector<Candidate>> RunDatabase::Candidates() {
  const absl::MutexLock lock(mutex_);
  std::vector<Candidate> candidates;
  SPAR_RETURN_IF_ERROR(sqlite_.Run(
      R"(SELECT number, seconds, games, steps, id, opponent, seed, verdict
         FROM models LEFT JOIN matches ON candidate = number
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
  SPAR_RETURN_IF_ERROR(ReadTallies(sqlite_, candidates));
  return candidates;
}

absl::Status RunDatabase::AddCandidate(Candidate& candidate) {
  const absl::MutexLock lock(mutex_);
  return sqlite_.Transact([&] {
    const RunCounters& at = candidate.stored_at;
    SPAR_RETURN_IF_ERROR(
        sqlite_.Run("INSERT INTO models VALUES (?, ?, ?, ?, 0)",
                    {candidate.number, at.seconds, at.games, at.steps}));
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
                    {NameOf(verdict), match_id}));
    return StoreTallies(sqlite_);
  });
}

absl::Status RunDatabase::AddSettings(const RunCounters& now,
                                      std::span<const std::string> settings) {
  const absl::MutexLock lock(mutex_);
  return sqlite_.Transact([&] {
    for (const std::string& setting : settings) {
      SPAR_RETURN_IF_ERROR(sqlite_.Run("INSERT INTO settings VALUES (?, ?, ?)",
                                       {now.seconds, now.games, setting}));
    }
    return absl::OkStatus();
  });
}

absl::StatusOr<std::vector<std::string>> RunDatabase::Settings() {
  const absl::MutexLock lock(mutex_);
  std::vector<std::string> settings;
  SPAR_RETURN_IF_ERROR(
      sqlite_.Run("SELECT setting FROM settings ORDER BY rowid", {},
                  [&](const Row& row) { settings.push_back(row.Text(0)); }));
  return settings;
}

namespace {

// Limits on the games that are kept for people to look at.
constexpr int64_t kMatchesShown = 50;
constexpr uint32_t kPairsShown = 16;
constexpr int kMostMovesShown = 20'000;

// Each table is made when its first row comes in.
absl::Status AddPoints(Sqlite& database, int64_t match_id,
                       const v1::PairResult& result) {
  if (!result.has_points()) return absl::OkStatus();
  SPAR_RETURN_IF_ERROR(database.Run(
      "CREATE TABLE IF NOT EXISTS pair_points (match_id INTEGER, pair INTEGER, "
      "points REAL, PRIMARY KEY (match_id, pair))"));
  return database.Run("INSERT INTO pair_points VALUES (?, ?, ?)",
                      {match_id, result.pair(), result.points()});
}

// Returns whether the pair is a repeat.
absl::StatusOr<bool> AddFingerprint(Sqlite& database, int64_t match_id,
                                    const v1::PairResult& result) {
  if (result.fingerprint() == 0) return false;
  SPAR_RETURN_IF_ERROR(database.Run(
      "CREATE TABLE IF NOT EXISTS pair_fingerprints (match_id INTEGER, "
      "pair INTEGER, fingerprint INTEGER, repeated INTEGER, "
      "PRIMARY KEY (match_id, pair), UNIQUE (match_id, fingerprint, pair))"));
  bool repeated = false;
  SPAR_RETURN_IF_ERROR(database.Run(
      R"(INSERT INTO pair_fingerprints VALUES (?1, ?2, ?3, EXISTS (
           SELECT 1 FROM pair_fingerprints
           WHERE match_id = ?1 AND fingerprint = ?3))
         RETURNING repeated)",
      {match_id, result.pair(), static_cast<int64_t>(result.fingerprint())},
      [&](const Sqlite::Row& row) { repeated = row.Integer(0) != 0; }));
  return repeated;
}

absl::Status AddGames(Sqlite& database, int64_t match_id,
                      const v1::PairResult& result) {
  const int moves = result.first_moves_size() + result.second_moves_size();
  if (moves == 0 || moves > kMostMovesShown || result.pair() >= kPairsShown)
    return absl::OkStatus();
  SPAR_RETURN_IF_ERROR(database.Run(
      "CREATE TABLE IF NOT EXISTS pair_games (match_id INTEGER, pair INTEGER, "
      "first_moves TEXT, second_moves TEXT, PRIMARY KEY (match_id, pair))"));
  SPAR_RETURN_IF_ERROR(
      database.Run("DELETE FROM pair_games WHERE match_id <= ?",
                   {match_id - kMatchesShown}));
  return database.Run(
      "INSERT INTO pair_games VALUES (?, ?, ?, ?)",
      {match_id, result.pair(), absl::StrJoin(result.first_moves(), " "),
       absl::StrJoin(result.second_moves(), " ")});
}

}  // namespace

absl::StatusOr<std::vector<uint32_t>> RunDatabase::ReportedPairs(
    int64_t match_id) {
  const absl::MutexLock lock(mutex_);
  std::vector<uint32_t> pairs;
  SPAR_RETURN_IF_ERROR(sqlite_.Run(
      "SELECT pair FROM pairs WHERE match_id = ?", {match_id},
      [&](const Sqlite::Row& row) { pairs.push_back(row.Integer(0)); }));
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
      SPAR_RETURN_IF_ERROR(AddPoints(sqlite_, match_id, result));
      SPAR_RETURN_IF_ERROR(AddGames(sqlite_, match_id, result));
      SPAR_ASSIGN_OR_RETURN(const bool repeated,
                            AddFingerprint(sqlite_, match_id, result));
      if (!repeated) distinct.push_back(result);
    }
    return absl::OkStatus();
  }));
  return distinct;
}

namespace {

// Made when the first bout comes in, so a run without any keeps its old form.
constexpr std::array kBoutTables = {
    "CREATE TABLE IF NOT EXISTS bouts (seconds REAL, network INTEGER, "
    "older INTEGER, anchor TEXT, visits INTEGER, pairs INTEGER, points REAL, "
    "squared_points REAL, forfeits INTEGER, core_seconds REAL, failure TEXT)",
    "CREATE TABLE IF NOT EXISTS bout_details (bout INTEGER PRIMARY KEY, "
    "anchor_player INTEGER, repeats INTEGER)",
    "CREATE TABLE IF NOT EXISTS bout_fingerprints (network INTEGER, "
    "older INTEGER, anchor TEXT, anchor_player INTEGER, visits INTEGER, "
    "fingerprint INTEGER, PRIMARY KEY (network, older, anchor, anchor_player, "
    "visits, fingerprint)) WITHOUT ROWID",
};

BoutResult BoutIn(const Sqlite::Row& row) {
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

// Returns whether the pair is a repeat.
absl::StatusOr<bool> AddBoutFingerprint(Sqlite& database,
                                        const BoutResult& bout, int visits,
                                        const v1::PairResult& pair) {
  if (pair.fingerprint() == 0) return false;
  const auto& [network, older, anchor] = bout.matchup;
  bool repeated = true;
  SPAR_RETURN_IF_ERROR(database.Run(
      "INSERT OR IGNORE INTO bout_fingerprints VALUES (?, ?, ?, ?, ?, ?) "
      "RETURNING 1",
      {network, older, anchor, static_cast<int64_t>(bout.anchor_player), visits,
       static_cast<int64_t>(pair.fingerprint())},
      [&](const Sqlite::Row&) { repeated = false; }));
  return repeated;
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

absl::Status ReadAnchorPlayers(Sqlite& database, BoutResults& results) {
  SPAR_ASSIGN_OR_RETURN(const bool has_table, database.HasTable("anchors"));
  if (!has_table) return absl::OkStatus();
  return database.Run("SELECT name, player FROM anchors", {},
                      [&](const Sqlite::Row& row) {
                        results.anchor_players[row.Text(0)] = row.Integer(1);
                      });
}

}  // namespace

absl::StatusOr<BoutResults> RunDatabase::Bouts(int visits) {
  const absl::MutexLock lock(mutex_);
  BoutResults results;
  SPAR_RETURN_IF_ERROR(ReadAnchorPlayers(sqlite_, results));
  SPAR_ASSIGN_OR_RETURN(const bool has_table, sqlite_.HasTable("bouts"));
  if (!has_table) return results;
  SPAR_ASSIGN_OR_RETURN(const bool detailed, sqlite_.HasTable("bout_details"));
  const std::string query = absl::StrCat(
      "SELECT network, older, anchor, pairs, points, squared_points, forfeits, "
      "core_seconds, failure, ",
      detailed ? "anchor_player, repeats FROM bouts "
                 "LEFT JOIN bout_details ON bout = bouts.rowid"
               : "0, 0 FROM bouts",
      " WHERE visits = ? ORDER BY bouts.rowid");
  bool sound = true;
  SPAR_RETURN_IF_ERROR(
      sqlite_.Run(query, {visits}, [&](const Sqlite::Row& row) {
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
    for (const char* table : kBoutTables)
      SPAR_RETURN_IF_ERROR(sqlite_.Run(table));
    for (const v1::PairResult& pair : pairs) {
      SPAR_ASSIGN_OR_RETURN(const bool repeated,
                            AddBoutFingerprint(sqlite_, bout, visits, pair));
      if (repeated) {
        ++counted.repeats;
      } else {
        counted.points.Add(PointsPerGame(pair));
      }
    }
    return InsertBout(sqlite_, counted, visits, now);
  }));
  return counted;
}

absl::Status RunDatabase::SetAnchorPlayer(const std::string& name,
                                          uint64_t player) {
  const absl::MutexLock lock(mutex_);
  SPAR_RETURN_IF_ERROR(
      sqlite_.Run("CREATE TABLE IF NOT EXISTS anchors (name TEXT PRIMARY KEY, "
                  "player INTEGER)"));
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
  const absl::MutexLock lock(mutex_);
  v1::RunStatus status;
  SPAR_RETURN_IF_ERROR(sqlite_.Run(
      R"(SELECT games, steps, policy_loss, value_loss FROM metrics
         WHERE seconds <= ? ORDER BY rowid DESC LIMIT 1)",
      {seconds}, [&](const Sqlite::Row& row) {
        status.set_games(row.Integer(0));
        status.set_steps(row.Integer(1));
        status.mutable_losses()->set_policy(row.Real(2));
        status.mutable_losses()->set_value(row.Real(3));
      }));
  return status;
}

absl::StatusOr<int64_t> RunDatabase::GamesLastSeen() {
  const absl::MutexLock lock(mutex_);
  int64_t games = 0;
  SPAR_RETURN_IF_ERROR(sqlite_.Run(
      R"(SELECT max(games) FROM (
           SELECT games FROM metrics WHERE rowid = (SELECT max(rowid) FROM metrics)
           UNION ALL
           SELECT games FROM models WHERE number = (SELECT max(number) FROM models)))",
      {}, [&](const Sqlite::Row& row) { games = row.Integer(0); }));
  return games;
}

}  // namespace spar::learner
