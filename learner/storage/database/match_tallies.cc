#include "learner/storage/database/match_tallies.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "base/status.h"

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

}  // namespace spar::learner
