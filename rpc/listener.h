#ifndef SPAR_RPC_LISTENER_H_
#define SPAR_RPC_LISTENER_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "rpc/credentials.h"

namespace grpc {
class Service;
}  // namespace grpc

namespace spar::rpc {

// A gRPC server, which answers health checks from anybody. Destroying it
// cancels the calls in progress, and waits for their ends. Thread-safe.
class Listener {
 public:
  // Who may call where there are no credentials.
  enum class Audience : uint8_t { kOwner, kAnyone };

  // Serves the service and reflection on HOST:PORT. With credentials it speaks
  // TLS. A call without their token, or from outside the audience, is refused
  // before it is read, and counted.
  static absl::StatusOr<std::unique_ptr<Listener>> ForService(
      const std::string& address, grpc::Service& service,
      const std::optional<Credentials>& credentials, Audience audience,
      std::atomic<int64_t>& refused_calls);

  // Serves nothing else, in plain text. The process counts as alive from
  // the start, and a learner's service as ready after SetReady.
  static absl::StatusOr<std::unique_ptr<Listener>> ForHealth(
      const std::string& address);

  virtual ~Listener() = default;

  virtual int port() const = 0;
  virtual void SetReady() = 0;
};

}  // namespace spar::rpc

#endif  // SPAR_RPC_LISTENER_H_
