#include "learner/storage/database/schema.h"

#include <array>
#include <cstdint>
#include <span>
#include <string>

#include "absl/strings/str_cat.h"
#include "base/status.h"

namespace spar::learner {
namespace {

constexpr int64_t kSchemaVersion = 3;

// CheckSchema compares these with stored files, letter for letter.
constexpr std::array kTables = {
    "run (id TEXT NOT NULL, created TEXT NOT NULL)",
    "settings (seconds REAL, games INTEGER, setting TEXT)",
    "models (number INTEGER PRIMARY KEY, seconds REAL, games INTEGER, "
    "steps INTEGER, elo REAL)",
    "matches (id INTEGER PRIMARY KEY, candidate INTEGER, opponent INTEGER, "
    "seed INTEGER, verdict TEXT)",
    "pairs (match_id INTEGER, pair INTEGER, as_first INTEGER, "
    "as_second INTEGER, moves INTEGER, PRIMARY KEY (match_id, pair))",
    "metrics (seconds REAL, games INTEGER, positions INTEGER, "
    "trainable_positions INTEGER, window_positions INTEGER, steps INTEGER, "
    "samples INTEGER, learning_rate REAL, policy_loss REAL, reply_loss REAL, "
    "value_loss REAL, score_loss REAL, ownership_loss REAL)",

    "pair_points (match_id INTEGER, pair INTEGER, points REAL, "
    "PRIMARY KEY (match_id, pair))",
    "pair_games (match_id INTEGER, pair INTEGER, first_moves TEXT, "
    "second_moves TEXT, PRIMARY KEY (match_id, pair))",
    "pair_fingerprints (match_id INTEGER, pair INTEGER, fingerprint INTEGER, "
    "repeated INTEGER, PRIMARY KEY (match_id, pair), "
    "UNIQUE (match_id, fingerprint, pair))",
    "tallies (match_id INTEGER PRIMARY KEY, candidate INTEGER, "
    "minus_two INTEGER, minus_one INTEGER, zero INTEGER, plus_one INTEGER, "
    "plus_two INTEGER, point_pairs INTEGER, points REAL, squared_points REAL)",
    "bouts (seconds REAL, network INTEGER, older INTEGER, anchor TEXT, "
    "visits INTEGER, pairs INTEGER, points REAL, squared_points REAL, "
    "forfeits INTEGER, core_seconds REAL, failure TEXT)",
    "bout_details (bout INTEGER PRIMARY KEY, anchor_player INTEGER, "
    "repeats INTEGER)",
    "bout_fingerprints (network INTEGER, older INTEGER, anchor TEXT, "
    "anchor_player INTEGER, visits INTEGER, fingerprint INTEGER, "
    "PRIMARY KEY (network, older, anchor, anchor_player, visits, "
    "fingerprint)) WITHOUT ROWID",
    "anchors (name TEXT PRIMARY KEY, player INTEGER)",

    "model_flops (number INTEGER PRIMARY KEY, flops REAL)",
    "starts (seconds REAL, games INTEGER, version TEXT, seed INTEGER, "
    "config_name TEXT, limits TEXT, group_name TEXT, config TEXT)",
    "parents (kind TEXT, path TEXT, origin TEXT, games INTEGER, "
    "trainable_positions INTEGER, steps INTEGER, flops_counted INTEGER)",
    "held_out (seconds REAL, steps INTEGER, flops REAL, policy_loss REAL, "
    "reply_loss REAL, value_loss REAL, score_loss REAL, ownership_loss REAL)",
};
// Every version has so many of those. An earlier one may lack any of the rest.
constexpr size_t kTablesOfVersion1 = 6;

absl::Status AddTables(Sqlite& database, std::span<const char* const> tables) {
  for (const char* table : tables) {
    SPAR_RETURN_IF_ERROR(
        database.Run(absl::StrCat("CREATE TABLE IF NOT EXISTS ", table)));
  }
  return database.Run(absl::StrCat("PRAGMA user_version = ", kSchemaVersion));
}

}  // namespace

absl::Status CreateSchema(Sqlite& database) {
  return AddTables(database, kTables);
}

absl::Status MigrateSchema(Sqlite& database) {
  const std::string name = database.source();
  SPAR_ASSIGN_OR_RETURN(const int64_t version,
                        database.Integer("PRAGMA user_version"));
  if (version <= 0) return absl::DataLossError(name + " is empty");
  if (version < kSchemaVersion)
    return AddTables(database, std::span(kTables).subspan(kTablesOfVersion1));
  if (version == kSchemaVersion) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat(name, " has format version ", version,
                   ", but this Spar reads versions up to ", kSchemaVersion));
}

absl::Status CheckSchema(Sqlite& database) {
  for (const char* table : kTables) {
    SPAR_ASSIGN_OR_RETURN(
        const int64_t found,
        database.Integer(
            "SELECT 1 FROM sqlite_schema WHERE sql = 'CREATE TABLE ' || ?",
            {table}));
    if (found == 0) {
      return absl::DataLossError(database.source().string() +
                                 " has a table that is missing or changed");
    }
  }
  return absl::OkStatus();
}

}  // namespace spar::learner
