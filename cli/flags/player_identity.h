#ifndef SPAR_CLI_FLAGS_PLAYER_IDENTITY_H_
#define SPAR_CLI_FLAGS_PLAYER_IDENTITY_H_

#include <string>

#include "absl/status/statusor.h"
#include "engine/players/player_spec.h"

// What tells a player from another, whatever it is called and wherever its
// files are.

namespace spar {

// Of its model file. Empty if it is no network.
absl::StatusOr<std::string> ChecksumOfNetwork(const PlayerSpec& spec);

// Its command, with checksums in place of the program and of the files that it
// names, but for logs and game records. Empty if it has no command.
absl::StatusOr<std::string> IdentityOfEngine(const PlayerSpec& spec);

// Those two, and its kind and limits.
absl::StatusOr<std::string> IdentityOfPlayer(const PlayerSpec& spec);

}  // namespace spar

#endif  // SPAR_CLI_FLAGS_PLAYER_IDENTITY_H_
