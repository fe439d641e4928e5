#ifndef SPAR_RPC_ACCEPTOR_H_
#define SPAR_RPC_ACCEPTOR_H_

#include <poll.h>

#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <vector>

namespace spar::rpc {

// Takes the TCP connections to HOST:PORT, on every address that the host has,
// for as long as it exists.
class Acceptor {
 public:
  // Gets each new socket, which does not block, and has to close it.
  using Taker = std::function<void(int socket)>;

  // Null if none of the addresses is free.
  static std::unique_ptr<Acceptor> Start(const std::string& address,
                                         Taker take);

  Acceptor(const Acceptor&) = delete;
  Acceptor& operator=(const Acceptor&) = delete;
  ~Acceptor();

  int port() const { return port_; }

 private:
  Acceptor() = default;

  int port_ = 0;
  std::vector<pollfd> listeners_;
  std::jthread thread_;
};

}  // namespace spar::rpc

#endif  // SPAR_RPC_ACCEPTOR_H_
