#ifndef SPAR_LEARNER_SERVER_H_
#define SPAR_LEARNER_SERVER_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"

namespace spar {

struct OpenRun;

// Serves service.proto for a run, until it is destroyed.
class Server {
 public:
  // `address` is HOST:PORT. The run's shelf must have a model on offer.
  static absl::StatusOr<std::unique_ptr<Server>> Start(
      const std::string& address, OpenRun& run);

  virtual ~Server() = default;

  virtual int port() const = 0;
};

}  // namespace spar

#endif  // SPAR_LEARNER_SERVER_H_
