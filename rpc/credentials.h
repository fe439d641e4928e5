#ifndef SPAR_RPC_CREDENTIALS_H_
#define SPAR_RPC_CREDENTIALS_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "base/files.h"

namespace spar::rpc {

// The name in a learner's certificate, whatever its host is called.
inline constexpr const char* kLearnerName = "spar-learner";

// The contents of a credentials folder, as docs/cluster.md lists them.
struct Credentials {
  enum class Holder : uint8_t { kWorker, kLearner };

  std::string authority;
  std::string token;
  // Empty but for the learner.
  std::string certificate;
  std::string key;
};

// Reads and checks the files that the holder needs. No error quotes them.
absl::StatusOr<Credentials> ReadCredentials(const Path& dir,
                                            Credentials::Holder holder);

// Makes new credentials in the folder, unless it has a sound set already. Says
// whether it made them. It never replaces a file.
absl::StatusOr<bool> EnsureCredentials(const Path& dir);

}  // namespace spar::rpc

#endif  // SPAR_RPC_CREDENTIALS_H_
