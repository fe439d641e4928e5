#include <cmath>

#include "base/status_macros.h"
#include "learner/ledger.h"

namespace spar {
namespace {

// Made when the first bout comes in, so a run without any keeps its old form.
constexpr const char* kBoutsTable =
    "CREATE TABLE IF NOT EXISTS bouts (seconds REAL, network INTEGER, "
    "older INTEGER, anchor TEXT, visits INTEGER, pairs INTEGER, points REAL, "
    "squared_points REAL, forfeits INTEGER, core_seconds REAL, failure TEXT)";

BoutResult BoutIn(const Database::Row& row) {
  return {.matchup = {row.Integer(0), row.Integer(1), row.Text(2)},
          .points = {row.Integer(3), row.Real(4), row.Real(5)},
          .forfeits = row.Integer(6),
          .seconds = row.Real(7),
          .failure = row.Text(8)};
}

bool IsSound(const BoutResult& bout) {
  const auto& [network, older, anchor] = bout.matchup;
  return older >= 0 && older <= network && bout.points.pairs >= 0 &&
         std::isfinite(bout.points.sum + bout.points.sum_of_squares);
}

}  // namespace

absl::StatusOr<BoutResults> Ledger::Bouts(int visits) {
  const absl::MutexLock lock(mutex_);
  BoutResults results;
  SPAR_ASSIGN_OR_RETURN(const bool has_table, database_.HasTable("bouts"));
  if (!has_table) return results;
  bool sound = true;
  SPAR_RETURN_IF_ERROR(database_.Run(
      R"(SELECT network, older, anchor, pairs, points, squared_points, forfeits,
                core_seconds, failure
         FROM bouts WHERE visits = ? ORDER BY rowid)",
      {visits}, [&](const Database::Row& row) {
        const BoutResult bout = BoutIn(row);
        sound = sound && IsSound(bout);
        results.Add(bout);
      }));
  if (sound) return results;
  return absl::FailedPreconditionError("run.db is damaged in its table bouts");
}

absl::Status Ledger::AddBout(const BoutResult& bout, int visits, double now) {
  const absl::MutexLock lock(mutex_);
  SPAR_RETURN_IF_ERROR(database_.Run(kBoutsTable));
  return database_.Run(
      R"(INSERT INTO bouts VALUES (?1, ?2, iif(?4 = '', ?3, NULL),
           nullif(?4, ''), ?5, ?6, ?7, ?8, ?9, ?10, nullif(?11, '')))",
      {now, bout.matchup.network, bout.matchup.older, bout.matchup.anchor,
       visits, bout.points.pairs, bout.points.sum, bout.points.sum_of_squares,
       bout.forfeits, bout.seconds, bout.failure});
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
