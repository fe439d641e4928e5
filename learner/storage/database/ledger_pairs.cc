#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "learner/storage/database/ledger.h"

namespace spar {
namespace {

// Limits on the games that are kept for people to look at.
constexpr int64_t kMatchesShown = 50;
constexpr uint32_t kPairsShown = 16;
constexpr int kMostMovesShown = 20'000;

// Each table is made when its first row comes in.
absl::Status AddPoints(Database& database, int64_t match_id,
                       const v1::PairResult& result) {
  if (!result.has_points()) return absl::OkStatus();
  SPAR_RETURN_IF_ERROR(database.Run(
      "CREATE TABLE IF NOT EXISTS pair_points (match_id INTEGER, pair INTEGER, "
      "points REAL, PRIMARY KEY (match_id, pair))"));
  return database.Run("INSERT INTO pair_points VALUES (?, ?, ?)",
                      {match_id, result.pair(), result.points()});
}

// Returns whether the pair is a repeat.
absl::StatusOr<bool> AddFingerprint(Database& database, int64_t match_id,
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
      [&](const Database::Row& row) { repeated = row.Integer(0) != 0; }));
  return repeated;
}

absl::Status AddGames(Database& database, int64_t match_id,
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

absl::StatusOr<std::vector<uint32_t>> Ledger::ReportedPairs(int64_t match_id) {
  const absl::MutexLock lock(mutex_);
  std::vector<uint32_t> pairs;
  SPAR_RETURN_IF_ERROR(database_.Run(
      "SELECT pair FROM pairs WHERE match_id = ?", {match_id},
      [&](const Database::Row& row) { pairs.push_back(row.Integer(0)); }));
  return pairs;
}

absl::StatusOr<std::vector<v1::PairResult>> Ledger::AddPairs(
    int64_t match_id, std::span<const v1::PairResult> results) {
  const absl::MutexLock lock(mutex_);
  std::vector<v1::PairResult> distinct;
  SPAR_RETURN_IF_ERROR(database_.Transact([&]() -> absl::Status {
    for (const v1::PairResult& result : results) {
      SPAR_RETURN_IF_ERROR(
          database_.Run("INSERT INTO pairs VALUES (?, ?, ?, ?, ?)",
                        {match_id, result.pair(), result.as_first(),
                         result.as_second(), result.moves()}));
      SPAR_RETURN_IF_ERROR(AddPoints(database_, match_id, result));
      SPAR_RETURN_IF_ERROR(AddGames(database_, match_id, result));
      SPAR_ASSIGN_OR_RETURN(const bool repeated,
                            AddFingerprint(database_, match_id, result));
      if (!repeated) distinct.push_back(result);
    }
    return absl::OkStatus();
  }));
  return distinct;
}

}  // namespace spar
