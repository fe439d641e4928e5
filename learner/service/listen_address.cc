#include "learner/service/listen_address.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/host_name.h"
#include "base/status.h"
#include "rpc/address.h"

namespace spar::learner {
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

// The reason why the socket cannot be bound, or 0.
int BindError(const addrinfo& place) {
  const int trial = socket(place.ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (trial < 0) return errno;
  const int on = 1;
  setsockopt(trial, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
  const int error =
      bind(trial, place.ai_addr, place.ai_addrlen) == 0 ? 0 : errno;
  close(trial);
  return error;
}

// gRPC listens if any of the host's addresses is free. It takes "[::]" to mean
// IPv4 too, where there is no IPv6.
absl::Status CheckFree(std::string_view address) {
  const std::string host(
      absl::StripSuffix(absl::StripPrefix(HostOf(address), "["), "]"));
  const std::string port(address.substr(address.rfind(':') + 1));
  addrinfo hints = {};
  hints.ai_flags = AI_PASSIVE;
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* places = nullptr;
  std::string cause;
  if (const int failure = getaddrinfo(host == "::" ? nullptr : host.c_str(),
                                      port.c_str(), &hints, &places)) {
    cause = gai_strerror(failure);
  } else {
    int error = BindError(*places);
    for (const addrinfo* next = places->ai_next; next != nullptr;
         next = next->ai_next) {
      if (BindError(*next) == 0) error = 0;
    }
    freeaddrinfo(places);
    if (error == 0) return absl::OkStatus();
    cause = std::generic_category().message(error);
  }
  return absl::FailedPreconditionError(
      absl::StrCat("cannot listen on ", address, ": ", cause));
}

absl::Status CheckForm(std::string_view flag, std::string_view address) {
  const std::string with_real_port =
      address.ends_with(":0") ? HostOf(address) + ":1" : std::string(address);
  if (!address.starts_with('@') && rpc::ResolveAddress(with_real_port).ok())
    return absl::OkStatus();
  return BadInput(flag, " ", address,
                  ": write HOST:PORT, such as 127.0.0.1:7000");
}

}  // namespace

absl::Status CheckFreeAddress(std::string_view flag, std::string_view address) {
  SPAR_RETURN_IF_ERROR(CheckForm(flag, address));
  return CheckFree(address);
}

absl::Status CheckListenAddress(std::string_view address, bool insecure,
                                std::string_view safer_way) {
  SPAR_RETURN_IF_ERROR(CheckForm("--listen", address));
  if (insecure || IsLoopback(HostOf(address))) return CheckFree(address);
  return BadInput("--listen ", address,
                  " is open to other machines, with no encryption and no check "
                  "of who calls; ",
                  safer_way, safer_way.empty() ? "" : ", or ",
                  "add --insecure if you trust the network");
}

std::string ReachableAddress(std::string_view address, int port) {
  std::string host = HostOf(address);
  if (host == "0.0.0.0" || host == "[::]") host = HostName();
  return absl::StrCat(host, ":", port);
}

}  // namespace spar::learner
