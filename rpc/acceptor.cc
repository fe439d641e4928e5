#include "rpc/acceptor.h"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "absl/memory/memory.h"
#include "absl/strings/strip.h"
#include "base/clock.h"
#include "base/local_peer.h"

namespace spar::rpc {
namespace {

constexpr int kSocketFlags = SOCK_NONBLOCK | SOCK_CLOEXEC;

// Negative if it cannot. Accepted sockets inherit the options.
int ListenAt(const addrinfo& place) {
  const int listener = socket(place.ai_family, SOCK_STREAM | kSocketFlags, 0);
  if (listener < 0) return listener;
  const int on = 1;
  setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  if (bind(listener, place.ai_addr, place.ai_addrlen) == 0 &&
      listen(listener, SOMAXCONN) == 0)
    return listener;
  close(listener);
  return -1;
}

void AcceptAll(std::vector<pollfd> listeners, const Acceptor::Taker& take,
               const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    poll(listeners.data(), listeners.size(), kPollMilliseconds);
    for (const pollfd& listener : listeners) {
      const int socket = accept4(listener.fd, nullptr, nullptr, kSocketFlags);
      if (socket >= 0) {
        take(socket);
      } else if (errno != EAGAIN) {  // Such as too many open files.
        SleepFor(absl::Milliseconds(kPollMilliseconds), stop);
      }
    }
  }
}

}  // namespace

std::unique_ptr<Acceptor> Acceptor::Start(const std::string& address,
                                          Taker take) {
  const size_t colon = address.rfind(':');
  const std::string host(absl::StripSuffix(
      absl::StripPrefix(std::string_view(address).substr(0, colon), "["), "]"));
  addrinfo hints = {};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* places = nullptr;
  if (getaddrinfo(host.c_str(), &address[colon + 1], &hints, &places) != 0)
    return nullptr;
  auto acceptor = absl::WrapUnique(new Acceptor);
  for (const addrinfo* place = places; place != nullptr;
       place = place->ai_next) {
    // They share the first one's port, which IPv6 keeps in the same place.
    if (acceptor->port_ != 0)
      reinterpret_cast<sockaddr_in*>(place->ai_addr)->sin_port =
          htons(acceptor->port_);
    const int listener = ListenAt(*place);
    if (listener < 0) continue;
    acceptor->listeners_.push_back({listener, POLLIN, 0});
    acceptor->port_ = NearEndOf(listener).port;
  }
  freeaddrinfo(places);
  if (acceptor->listeners_.empty()) return nullptr;
  acceptor->thread_ = std::jthread(
      [listeners = acceptor->listeners_, take = std::move(take)](
          const std::stop_token& stop) { AcceptAll(listeners, take, stop); });
  return acceptor;
}

Acceptor::~Acceptor() {
  thread_ = {};
  for (const pollfd& listener : listeners_) close(listener.fd);
}

}  // namespace spar::rpc
