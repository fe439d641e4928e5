#ifndef SPAR_RPC_CERTIFICATES_H_
#define SPAR_RPC_CERTIFICATES_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "rpc/credentials.h"

// All of Spar's cryptography that gRPC does not do for it.

namespace spar::rpc {

// A random token, and an authority that signs one learner's certificate and
// whose key is then forgotten. They hold for ten years.
absl::StatusOr<Credentials> NewCredentials(absl::Time now);

// Refuses certificates and keys with which no handshake could succeed.
absl::Status CheckCertificates(const Credentials& credentials,
                               Credentials::Holder holder, absl::Time now);

// Its time does not depend on where the two differ.
bool AreSameSecret(std::string_view a, std::string_view b);

}  // namespace spar::rpc

#endif  // SPAR_RPC_CERTIFICATES_H_
