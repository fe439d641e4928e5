#include "learner/storage/database/ledger.h"

#include <array>
#include <functional>
#include <random>
#include <utility>

#include "absl/memory/memory.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"
#include "learner/storage/database/match_tallies.h"

namespace spar {
namespace {

using Row = Database::Row;

constexpr int64_t kLedgerVersion = 1;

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

Ledger::Ledger(Database database, std::string run_id)
    : run_id_(std::move(run_id)), database_(std::move(database)) {}

Ledger::~Ledger() {
  // The log is whole without it, and the next learner tries again.
  if (writer_ && writer_->ahead()) writer_->Publish(database_).IgnoreError();
}

absl::StatusOr<std::unique_ptr<Ledger>> Ledger::Read(const RunFolder& folder) {
  return Of(ReadLedger(folder));
}

absl::Status Ledger::Check() {
  SPAR_ASSIGN_OR_RETURN(const std::vector<int> visits, CheckTables());
  for (const int each : visits) SPAR_RETURN_IF_ERROR(Bouts(each).status());
  return Candidates().status();
}

absl::StatusOr<std::vector<int>> Ledger::CheckTables() {
  const absl::MutexLock lock(mutex_);
  SPAR_RETURN_IF_ERROR(database_.CheckIntegrity());
  for (const char* table : kSchema) {
    bool found = false;
    SPAR_RETURN_IF_ERROR(
        database_.Run("SELECT 1 FROM sqlite_schema WHERE sql = ?", {table},
                      [&found](const Row&) { found = true; }));
    if (!found)
      return absl::DataLossError(database_.source().string() +
                                 " has a table that is missing or changed");
  }
  std::vector<int> visits;
  SPAR_ASSIGN_OR_RETURN(const bool has_bouts, database_.HasTable("bouts"));
  if (!has_bouts) return visits;
  SPAR_RETURN_IF_ERROR(database_.Run(
      "SELECT DISTINCT visits FROM bouts", {},
      [&visits](const Row& row) { visits.push_back(row.Integer(0)); }));
  return visits;
}

absl::StatusOr<int64_t> Ledger::Length() {
  const absl::MutexLock lock(mutex_);
  int64_t rows = 0;
  SPAR_RETURN_IF_ERROR(database_.Run(
      "SELECT (SELECT count(*) FROM models) + (SELECT count(*) FROM metrics)",
      {}, [&rows](const Row& row) { rows = row.Integer(0); }));
  return rows;
}

absl::StatusOr<std::unique_ptr<Ledger>> Ledger::Of(
    absl::StatusOr<Database> read) {
  SPAR_ASSIGN_OR_RETURN(Database database, std::move(read));
  const std::string name = database.source();
  int64_t version = 0;
  SPAR_RETURN_IF_ERROR(
      database.Run("PRAGMA user_version", {},
                   [&](const Row& row) { version = row.Integer(0); }));
  if (version <= 0) return absl::DataLossError(name + " is empty");
  if (version != kLedgerVersion) {
    return absl::FailedPreconditionError(
        absl::StrCat(name, " has format version ", version,
                     ", but this Spar reads version ", kLedgerVersion));
  }
  std::string run_id;
  SPAR_RETURN_IF_ERROR(database.Run(
      "SELECT id FROM run", {}, [&](const Row& row) { run_id = row.Text(0); }));
  return absl::WrapUnique(new Ledger(std::move(database), std::move(run_id)));
}

absl::StatusOr<std::unique_ptr<Ledger>> Ledger::Create(std::string run_id) {
  if (std::random_device entropy; run_id.empty())
    run_id = absl::StrFormat("%08x%08x", entropy(), entropy());
  SPAR_ASSIGN_OR_RETURN(Database database, Database::FromImage("", "run.db"));
  for (const char* table : kSchema) SPAR_RETURN_IF_ERROR(database.Run(table));
  SPAR_RETURN_IF_ERROR(
      database.Run("INSERT INTO run VALUES (?, datetime('now'))", {run_id}));
  SPAR_RETURN_IF_ERROR(
      database.Run(absl::StrCat("PRAGMA user_version = ", kLedgerVersion)));
  return Of(std::move(database));
}

absl::Status Ledger::KeepIn(const RunFolder& folder) {
  const absl::MutexLock lock(mutex_);
  LedgerWriter& writer = writer_.emplace(folder);
  database_.SetCommitHook(std::bind_front(&LedgerWriter::Commit, &writer));
  return writer.Publish(database_);
}

absl::StatusOr<std::vector<Candidate>> Ledger::Candidates() {
  const absl::MutexLock lock(mutex_);
  std::vector<Candidate> candidates;
  SPAR_RETURN_IF_ERROR(database_.Run(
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
  SPAR_RETURN_IF_ERROR(ReadTallies(database_, candidates));
  return candidates;
}

absl::Status Ledger::AddCandidate(Candidate& candidate) {
  const absl::MutexLock lock(mutex_);
  return database_.Transact([&] {
    const Milestone& at = candidate.stored_at;
    SPAR_RETURN_IF_ERROR(
        database_.Run("INSERT INTO models VALUES (?, ?, ?, ?, 0)",
                      {candidate.number, at.seconds, at.games, at.steps}));
    if (candidate.number == 0) return absl::OkStatus();
    return database_.Run(
        "INSERT INTO matches VALUES (NULL, ?, ?, ?, NULL) RETURNING id",
        {candidate.number, candidate.opponent,
         static_cast<int64_t>(candidate.seed)},
        [&](const Row& row) { candidate.match_id = row.Integer(0); });
  });
}

absl::Status Ledger::CloseMatch(int64_t match_id, v1::Verdict verdict) {
  const absl::MutexLock lock(mutex_);
  return database_.Transact([&] {
    SPAR_RETURN_IF_ERROR(
        database_.Run("UPDATE matches SET verdict = ? WHERE id = ?",
                      {NameOf(verdict), match_id}));
    return StoreTallies(database_);
  });
}

absl::Status Ledger::AddSettings(const Milestone& now,
                                 std::span<const std::string> settings) {
  const absl::MutexLock lock(mutex_);
  return database_.Transact([&] {
    for (const std::string& setting : settings) {
      SPAR_RETURN_IF_ERROR(
          database_.Run("INSERT INTO settings VALUES (?, ?, ?)",
                        {now.seconds, now.games, setting}));
    }
    return absl::OkStatus();
  });
}

absl::StatusOr<std::vector<std::string>> Ledger::Settings() {
  const absl::MutexLock lock(mutex_);
  std::vector<std::string> settings;
  SPAR_RETURN_IF_ERROR(
      database_.Run("SELECT setting FROM settings ORDER BY rowid", {},
                    [&](const Row& row) { settings.push_back(row.Text(0)); }));
  return settings;
}

}  // namespace spar
