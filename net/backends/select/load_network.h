#ifndef SPAR_NET_BACKENDS_SELECT_LOAD_NETWORK_H_
#define SPAR_NET_BACKENDS_SELECT_LOAD_NETWORK_H_

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "base/encoding.h"
#include "net/backends/backend.h"
#include "net/model/model.h"

namespace spar::net {

// How a network will be used, on which the faster device depends.
struct Workload {
  int threads = 1;
  // Positions that each thread has in flight: few in the search of one game.
  int batch = 4;
};

struct BackendOptions {
  std::string device = "auto";     // Or "cpu", "cuda", "cuda:N".
  std::string backend = "auto";    // Or "winograd", "onednn", "libtorch".
  std::string precision = "auto";  // Or "float32", "int16", "int8", ...
  Workload workload = {};
  // Is told of a choice that a user would not expect, in the same words for
  // every network of one size.
  std::function<void(std::string_view)> notify = [](std::string_view) {};
};

// Readies the model on the fastest device and backend that the options allow
// and that is accurate enough for it. `board` may differ from the model's own
// encoding in height and width alone. Thread-safe.
absl::StatusOr<std::shared_ptr<const Network>> LoadNetwork(
    const Model& model, const Encoding& board, const BackendOptions& options);

// As the processor gives it, such as "AMD EPYC 7763 64-Core Processor".
std::string ProcessorName();

}  // namespace spar::net

#endif  // SPAR_NET_BACKENDS_SELECT_LOAD_NETWORK_H_
