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
class EvaluationMeter {
 public:
  // The same network, on this meter. The meter must outlive its backends.
  std::shared_ptr<const net::Network> Watch(
      std::shared_ptr<const net::Network> network);

  void AddBatch(int size) {
    evaluations_ += size;
    ++batches_;
  }

  // "21500 evaluations a second, in batches of 15.8", or nothing if there have
  // been none.
  std::string Describe(absl::Duration elapsed) const;

 private:
  std::atomic<int64_t> evaluations_ = 0;
  std::atomic<int64_t> batches_ = 0;
};

}  // namespace spar::cli

#endif  // SPAR_CLI_EVALUATION_METER_H_
