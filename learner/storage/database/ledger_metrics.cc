#include "base/status_macros.h"
#include "learner/storage/database/ledger.h"

namespace spar {

absl::Status Ledger::AddMetrics(const v1::RunStatus& status) {
  const absl::MutexLock lock(mutex_);
  const v1::MeanLosses& losses = status.losses();
  return database_.Run(
      "INSERT INTO metrics VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      {status.seconds(), status.games(), status.positions(),
       status.trainable_positions(), status.window_positions(), status.steps(),
       status.samples(), status.learning_rate(), losses.policy(),
       losses.reply(), losses.value(), losses.score(), losses.ownership()});
}

absl::StatusOr<v1::RunStatus> Ledger::MetricsAt(double seconds) {
  const absl::MutexLock lock(mutex_);
  v1::RunStatus status;
  SPAR_RETURN_IF_ERROR(database_.Run(
      R"(SELECT games, steps, policy_loss, value_loss FROM metrics
         WHERE seconds <= ? ORDER BY rowid DESC LIMIT 1)",
      {seconds}, [&](const Database::Row& row) {
        status.set_games(row.Integer(0));
        status.set_steps(row.Integer(1));
        status.mutable_losses()->set_policy(row.Real(2));
        status.mutable_losses()->set_value(row.Real(3));
      }));
  return status;
}

absl::StatusOr<int64_t> Ledger::GamesLastSeen() {
  const absl::MutexLock lock(mutex_);
  int64_t games = 0;
  SPAR_RETURN_IF_ERROR(database_.Run(
      R"(SELECT max(games) FROM (
           SELECT games FROM metrics WHERE rowid = (SELECT max(rowid) FROM metrics)
           UNION ALL
           SELECT games FROM models WHERE number = (SELECT max(number) FROM models)))",
      {}, [&](const Database::Row& row) { games = row.Integer(0); }));
  return games;
}

}  // namespace spar
