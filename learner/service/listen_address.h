#ifndef SPAR_LEARNER_SERVICE_LISTEN_ADDRESS_H_
#define SPAR_LEARNER_SERVICE_LISTEN_ADDRESS_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace spar::learner {

// Refuses what is not HOST:PORT, and what cannot be listened on just now.
absl::Status CheckFreeAddress(std::string_view flag, std::string_view address);

// The same for --listen. Unless `insecure`, it also refuses any host but
// loopback, and then advises the `safer_way` if there is one.
absl::Status CheckListenAddress(std::string_view address, bool insecure,
                                std::string_view safer_way = "");

// Where workers find a learner that listens on `address` and was given `port`.
std::string ReachableAddress(std::string_view address, int port);

}  // namespace spar::learner

#endif  // SPAR_LEARNER_SERVICE_LISTEN_ADDRESS_H_
