#ifndef SPAR_CLI_ASK_STATUS_H_
#define SPAR_CLI_ASK_STATUS_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "proto/service.pb.h"
#include "rpc/credentials.h"

namespace spar::cli {

// Asks the learner at HOST:PORT or @FILE, once.
absl::StatusOr<v1::RunStatus> AskLearner(
    const std::string& address,
    const std::optional<rpc::Credentials>& credentials);

}  // namespace spar::cli

#endif  // SPAR_CLI_ASK_STATUS_H_
