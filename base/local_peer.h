#ifndef SPAR_BASE_LOCAL_PEER_H_
#define SPAR_BASE_LOCAL_PEER_H_

#include "absl/status/status.h"
#include "base/host.h"

// Every user of a machine can reach its loopback ports. These tell who called.

namespace spar {

// Whether the far end of a connection to this process is held open on this
// machine by this user, or by root. If not, the result is kPermissionDenied.
absl::Status CheckPeerIsOwner(const HostPort& near, const HostPort& far);
absl::Status CheckPeerIsOwner(int socket);

}  // namespace spar

#endif  // SPAR_BASE_LOCAL_PEER_H_
