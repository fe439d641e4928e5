#ifndef SPAR_CLI_EVALUATION_METER_H_
#define SPAR_CLI_EVALUATION_METER_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>

#include "absl/time/time.h"
#include "net/backends/backend.h"

namespace spar::cli {

// Counts what some networks evaluate. Thread-safe.
struct EvaluationMeter {
  // The same network, on this meter. The meter must outlive its backends.
  std::shared_ptr<const net::Network> Watch(
      std::shared_ptr<const net::Network> network);

  // "21500 evaluations a second, in batches of 15.8", or nothing if there have
  // been none.
  std::string Describe(absl::Duration elapsed) const;

  // Such as net::ThreadSeconds. By default nothing is timed, which is cheaper.
  double (*clock)() = [] { return 0.0; };
  std::atomic<int64_t> evaluations = 0;
  std::atomic<int64_t> batches = 0;
  std::atomic<double> seconds = 0;  // That submitting them took, by `clock`.
};

}  // namespace spar::cli

#endif  // SPAR_CLI_EVALUATION_METER_H_
