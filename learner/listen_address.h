#ifndef SPAR_LEARNER_LISTEN_ADDRESS_H_
#define SPAR_LEARNER_LISTEN_ADDRESS_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace spar {

// Refuses what is not HOST:PORT, what cannot be listened on just now and,
// unless `insecure`, any host but loopback.
absl::Status CheckListenAddress(std::string_view address, bool insecure);

// Where workers find a learner that listens on `address` and was given `port`.
std::string ReachableAddress(std::string_view address, int port);

}  // namespace spar

#endif  // SPAR_LEARNER_LISTEN_ADDRESS_H_
