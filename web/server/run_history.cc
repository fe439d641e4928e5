#include "web/server/run_history.h"

#include <algorithm>
#include <array>
#include <vector>

#include "base/status.h"

namespace spar::web {
namespace {

// Games arrive in bursts, so a speed over less time would be mostly noise.
constexpr double kShortestSpell = 5;

constexpr std::array kLossNames = {"policy", "reply", "value", "score",
                                   "ownership"};

struct Reading {
  double seconds = 0;
  double games = 0;
  double positions = 0;
  double samples = 0;
  std::array<double, kLossNames.size()> losses = {};
};

// A crash takes the run's clock back to its last checkpoint, and what was
// recorded after that gives way.
void Append(const Reading& reading, std::vector<Reading>& readings) {
  while (readings.size() > 1 &&
         readings.back().seconds > reading.seconds - kShortestSpell)
    readings.pop_back();
  if (reading.seconds > readings.back().seconds) readings.push_back(reading);
}

// The first is all zeros.
absl::StatusOr<std::vector<Reading>> SampleMetrics(learner::Sqlite& database) {
  int64_t rows = 0;
  SPAR_RETURN_IF_ERROR(database.Run(
      "SELECT max(rowid) FROM metrics", {},
      [&rows](const learner::Sqlite::Row& row) { rows = row.Integer(0); }));
  const int64_t stride = (rows / kMostHistoryPoints) + 1;
  std::vector<Reading> readings(1);
  SPAR_RETURN_IF_ERROR(database.Run(
      R"(WITH RECURSIVE wanted(id) AS
           (SELECT ?1 UNION ALL SELECT id + ?1 FROM wanted WHERE id < ?2)
         SELECT seconds, games, positions, samples, policy_loss, reply_loss,
                value_loss, score_loss, ownership_loss
         FROM metrics WHERE rowid IN wanted ORDER BY rowid)",
      {stride, rows}, [&readings](const learner::Sqlite::Row& row) {
        Append(
            {row.Real(0),
             row.Real(1),
             row.Real(2),
             row.Real(3),
             {row.Real(4), row.Real(5), row.Real(6), row.Real(7), row.Real(8)}},
            readings);
      }));
  return readings;
}

Reading ReadingOf(const v1::RunStatus& status) {
  const v1::MeanLosses& losses = status.losses();
  return {status.seconds(),
          static_cast<double>(status.games()),
          static_cast<double>(status.positions()),
          static_cast<double>(status.samples()),
          {losses.policy(), losses.reply(), losses.value(), losses.score(),
           losses.ownership()}};
}

}  // namespace

absl::StatusOr<Json> ReadHistory(learner::Sqlite& database,
                                 const v1::RunStatus& now) {
  SPAR_ASSIGN_OR_RETURN(std::vector<Reading> readings, SampleMetrics(database));
  if (now.seconds() >= readings.back().seconds)
    Append(ReadingOf(now), readings);

  Json history = Json::array();
  for (size_t i = 1; i < readings.size(); ++i) {
    const Reading& reading = readings[i];
    const auto speed = [&](double Reading::* count) {
      return std::max(reading.*count - readings[i - 1].*count, 0.0) /
             (reading.seconds - readings[i - 1].seconds);
    };
    Json losses = Json::object();
    for (size_t kind = 0; kind < kLossNames.size(); ++kind) {
      if (reading.losses[kind] > 0)
        losses[kLossNames[kind]] = reading.losses[kind];
    }
    history.push_back({{"seconds", reading.seconds},
                       {"games", reading.games},
                       {"games_per_second", speed(&Reading::games)},
                       {"positions_per_second", speed(&Reading::positions)},
                       {"samples_per_second", speed(&Reading::samples)},
                       {"losses", std::move(losses)}});
  }
  return history;
}

}  // namespace spar::web
