#ifndef SPAR_BASE_LOCAL_PEER_H_
#define SPAR_BASE_LOCAL_PEER_H_

#include <string>

#include "absl/status/status.h"

// Every user of a machine can reach its loopback ports. These tell who called.

namespace spar {

struct TcpEnd {
  std::string host;  // In numbers.
  int port = 0;
};

// Whether the far end of a connection to this process is held open on this
// machine by this user, or by root. If not, the result is kPermissionDenied.
absl::Status CheckPeerIsOwner(const TcpEnd& near, const TcpEnd& far);
absl::Status CheckPeerIsOwner(int socket);

// A port of 0 if the socket has none.
TcpEnd NearEndOf(int socket);

}  // namespace spar

#endif  // SPAR_BASE_LOCAL_PEER_H_
