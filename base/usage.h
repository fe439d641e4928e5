#ifndef SPAR_BASE_USAGE_H_
#define SPAR_BASE_USAGE_H_

#include <cstdint>

namespace spar {

// Time on a machine's processors.
struct Usage {
  double core_seconds = 0;
  double gpu_seconds = 0;

  Usage operator+(const Usage& more) const {
    return {core_seconds + more.core_seconds, gpu_seconds + more.gpu_seconds};
  }
  Usage operator-(const Usage& less) const {
    return {core_seconds - less.core_seconds, gpu_seconds - less.gpu_seconds};
  }
};

// Of this process so far: its CPU time, and the time since it took each GPU.
Usage ProcessUsage();
// Says that this process has a GPU. Only the first call for each counts.
void StartGpuClock(int index);

// Tells this process from any other, on any machine.
uint64_t ProcessId();

}  // namespace spar

#endif  // SPAR_BASE_USAGE_H_
