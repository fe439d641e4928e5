#include "learner/service/listen_address.h"

#include <optional>

#include "base/host.h"
#include "base/socket.h"
#include "base/status.h"

namespace spar::learner {

absl::Status CheckFreeAddress(std::string_view flag, std::string_view address) {
  // gRPC listens if any of the host's addresses is free.
  if (HostPort::Parse(address)) return Socket::BindAll(address).status();
  return BadInput(flag, " ", address,
                  ": write HOST:PORT, such as 127.0.0.1:7000");
}

absl::Status CheckListenAddress(std::string_view address, bool insecure,
                                std::string_view safer_way) {
  const std::optional<HostPort> parsed = HostPort::Parse(address);
  if (!parsed || parsed->IsLoopback() || insecure)
    return CheckFreeAddress("--listen", address);
  return BadInput("--listen ", address,
                  " is open to other machines, with no encryption and no check "
                  "of who calls; ",
                  safer_way, safer_way.empty() ? "" : ", or ",
                  "add --insecure if you trust the network");
}

std::string ReachableAddress(std::string_view address, int port) {
  HostPort bound = HostPort::Parse(address).value_or(HostPort());
  bound.port = port;
  return bound.Reachable().ToString();
}

}  // namespace spar::learner
