#include "learner/listen_address.h"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <unistd.h>

#include <array>
#include <climits>

#include "absl/strings/str_cat.h"
#include "proto/address.h"

namespace spar {
namespace {

std::string HostOf(std::string_view address) {
  return std::string(address.substr(0, address.rfind(':')));
}

bool IsLoopback(const std::string& host) {
  in_addr ipv4 = {};
  return host == "localhost" || host == "[::1]" ||
         (inet_pton(AF_INET, host.c_str(), &ipv4) == 1 &&
          ntohl(ipv4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET);
}

}  // namespace

absl::Status CheckListenAddress(std::string_view address, bool insecure) {
  const std::string host = HostOf(address);
  const std::string with_real_port =
      address.ends_with(":0") ? host + ":1" : std::string(address);
  if (address.starts_with('@') || !ResolveAddress(with_real_port).ok()) {
    return absl::InvalidArgumentError(absl::StrCat(
        "--listen ", address, ": write HOST:PORT, such as 127.0.0.1:7000"));
  }
  if (insecure || IsLoopback(host)) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      "--listen ", address,
      " is open to other machines, and Spar neither encrypts nor checks who "
      "calls; add --insecure if you trust the network"));
}

std::string ReachableAddress(std::string_view address, int port) {
  std::string host = HostOf(address);
  std::array<char, HOST_NAME_MAX + 1> name = {};
  if ((host == "0.0.0.0" || host == "[::]") &&
      gethostname(name.data(), name.size() - 1) == 0) {
    host = name.data();
  }
  return absl::StrCat(host, ":", port);
}

}  // namespace spar
