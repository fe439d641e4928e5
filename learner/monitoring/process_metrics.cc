#include <ctime>
#include <optional>

#include "absl/time/time.h"
#include "base/resident_memory.h"
#include "learner/monitoring/role_metrics.h"

namespace spar {

void AddProcessMetrics(int threads, MetricList& list) {
  list.Gauge("spar_threads", "Cores that this process works on.", threads);
  timespec used = {};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
  list.Counter("process_cpu_seconds_total", "User and system CPU time.",
               absl::ToDoubleSeconds(absl::DurationFromTimespec(used)));
  if (const std::optional<int64_t> bytes = ResidentBytes())
    list.Gauge("process_resident_memory_bytes", "Resident memory.", *bytes);
}

}  // namespace spar
