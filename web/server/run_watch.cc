#include "web/server/run_watch.h"

#include <algorithm>
#include <filesystem>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "learner/monitoring/run_status.h"
#include "learner/storage/run_lock.h"
#include "web/server/run_history.h"
#include "web/server/run_summary.h"

namespace spar::web {
namespace {

constexpr int kRestPerLook = 9;
constexpr absl::Duration kLongestRest = absl::Seconds(5);

// It changes when a learner starts or ends, and with its metrics in between.
std::string StampOf(const RunFolder& folder) {
  std::string stamp = RunLock::IsHeld(folder) ? "live" : "stopped";
  for (const Path& file : {folder.ledger(), folder.ledger_log(),
                           folder.checkpoint(), folder.games()}) {
    std::error_code missing;
    const auto written = std::filesystem::last_write_time(file, missing);
    absl::StrAppend(&stamp, " ", written.time_since_epoch().count());
  }
  return stamp;
}

}  // namespace

absl::StatusOr<Json> RunWatch::Report() {
  const absl::MutexLock lock(mutex_);
  const absl::Time start = absl::Now();
  if (start < good_until_) return report_;
  SPAR_ASSIGN_OR_RETURN(report_, Look());
  const absl::Time end = absl::Now();
  good_until_ = end + std::min(kRestPerLook * (end - start), kLongestRest);
  return report_;
}

absl::StatusOr<Json> RunWatch::Look() {
  SPAR_ASSIGN_OR_RETURN(Database ledger, run_.OpenLedger());
  const absl::StatusOr<v1::RunStatus> live =
      RunLock::IsHeld(run_.folder) ? ask_()
                                   : absl::UnavailableError("no learner");
  const bool heard = live.ok() && live->run_id() == run_.id;
  if (std::string stamp = StampOf(run_.folder); !heard && stamp != stamp_) {
    SPAR_ASSIGN_OR_RETURN(stored_, ReadRunStatus(run_.folder));
    stamp_ = std::move(stamp);
  }
  const v1::RunStatus& status = heard ? *live : stored_;
  Json report =
      Summarise(status, heard ? StatusSource::kLearner : StatusSource::kFiles);
  SPAR_ASSIGN_OR_RETURN(report["history"], ReadHistory(ledger, status));
  return report;
}

}  // namespace spar::web
