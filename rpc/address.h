#ifndef SPAR_RPC_ADDRESS_H_
#define SPAR_RPC_ADDRESS_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace spar::rpc {

// The HOST:PORT that a learner's address stands for: the address itself, or
// for @FILE what the file holds now. A file that is missing or empty gives
// kUnavailable, as its learner may be about to write it.
absl::StatusOr<std::string> ResolveAddress(std::string_view address);

}  // namespace spar::rpc

#endif  // SPAR_RPC_ADDRESS_H_
