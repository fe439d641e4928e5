#include <unistd.h>

#include <ctime>
#include <fstream>

#include "absl/time/time.h"
#include "monitor/role_metrics.h"

namespace spar {

void AddProcessMetrics(int threads, MetricList& list) {
  list.Gauge("spar_threads", "Cores that this process works on.", threads);
  timespec used = {};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
  list.Counter("process_cpu_seconds_total", "User and system CPU time.",
               absl::ToDoubleSeconds(absl::DurationFromTimespec(used)));
  int64_t mapped_pages = 0;
  int64_t resident_pages = 0;
  if (std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages) {
    list.Gauge("process_resident_memory_bytes", "Resident memory.",
               resident_pages * sysconf(_SC_PAGESIZE));
  }
}

}  // namespace spar
