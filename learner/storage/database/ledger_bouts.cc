#include <array>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "learner/gating/pair_results.h"
#include "learner/storage/database/ledger.h"

namespace spar {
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

BoutResult BoutIn(const Database::Row& row) {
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
absl::StatusOr<bool> AddBoutFingerprint(Database& database,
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
      [&](const Database::Row&) { repeated = false; }));
  return repeated;
}

absl::Status InsertBout(Database& database, const BoutResult& bout, int visits,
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

absl::Status ReadAnchorPlayers(Database& database, BoutResults& results) {
  SPAR_ASSIGN_OR_RETURN(const bool has_table, database.HasTable("anchors"));
  if (!has_table) return absl::OkStatus();
  return database.Run("SELECT name, player FROM anchors", {},
                      [&](const Database::Row& row) {
                        results.anchor_players[row.Text(0)] = row.Integer(1);
                      });
}

}  // namespace

absl::StatusOr<BoutResults> Ledger::Bouts(int visits) {
  const absl::MutexLock lock(mutex_);
  BoutResults results;
  SPAR_RETURN_IF_ERROR(ReadAnchorPlayers(database_, results));
  SPAR_ASSIGN_OR_RETURN(const bool has_table, database_.HasTable("bouts"));
  if (!has_table) return results;
  SPAR_ASSIGN_OR_RETURN(const bool detailed,
                        database_.HasTable("bout_details"));
  const std::string query = absl::StrCat(
      "SELECT network, older, anchor, pairs, points, squared_points, forfeits, "
      "core_seconds, failure, ",
      detailed ? "anchor_player, repeats FROM bouts "
                 "LEFT JOIN bout_details ON bout = bouts.rowid"
               : "0, 0 FROM bouts",
      " WHERE visits = ? ORDER BY bouts.rowid");
  bool sound = true;
  SPAR_RETURN_IF_ERROR(
      database_.Run(query, {visits}, [&](const Database::Row& row) {
        const BoutResult bout = BoutIn(row);
        sound = sound && IsSound(bout);
        results.Add(bout);
      }));
  if (sound) return results;
  return absl::DataLossError("run.db is damaged in its table bouts");
}

absl::StatusOr<BoutResult> Ledger::AddBout(
    const BoutResult& bout, std::span<const v1::PairResult> pairs, int visits,
    double now) {
  const absl::MutexLock lock(mutex_);
  BoutResult counted = bout;
  SPAR_RETURN_IF_ERROR(database_.Transact([&]() -> absl::Status {
    for (const char* table : kBoutTables)
      SPAR_RETURN_IF_ERROR(database_.Run(table));
    for (const v1::PairResult& pair : pairs) {
      SPAR_ASSIGN_OR_RETURN(const bool repeated,
                            AddBoutFingerprint(database_, bout, visits, pair));
      if (repeated) {
        ++counted.repeats;
      } else {
        counted.points.Add(PointsPerGame(pair));
      }
    }
    return InsertBout(database_, counted, visits, now);
  }));
  return counted;
}

absl::Status Ledger::SetAnchorPlayer(const std::string& name, uint64_t player) {
  const absl::MutexLock lock(mutex_);
  SPAR_RETURN_IF_ERROR(database_.Run(
      "CREATE TABLE IF NOT EXISTS anchors (name TEXT PRIMARY KEY, "
      "player INTEGER)"));
  return database_.Run("INSERT OR REPLACE INTO anchors VALUES (?, ?)",
                       {name, static_cast<int64_t>(player)});
}

absl::Status Ledger::SetRatings(std::span<const double> ratings) {
  const absl::MutexLock lock(mutex_);
  return database_.Transact([&] {
    for (int64_t number = 0; number < std::ssize(ratings); ++number) {
      SPAR_RETURN_IF_ERROR(
          database_.Run("UPDATE models SET elo = ? WHERE number = ?",
                        {ratings[number], number}));
    }
    return absl::OkStatus();
  });
}

}  // namespace spar
