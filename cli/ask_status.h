#ifndef SPAR_CLI_ASK_STATUS_H_
#define SPAR_CLI_ASK_STATUS_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "learner/notify.h"
#include "learner/storage/run_folder.h"
#include "proto/service.pb.h"
#include "rpc/credentials.h"

namespace spar::cli {

// Asks the learner at HOST:PORT or @FILE, once.
absl::StatusOr<v1::RunStatus> AskLearner(
    const std::string& address,
    const std::optional<rpc::Credentials>& credentials);

// A live run's learner knows more than its files. If it does not answer,
// `notify` hears why, and the files have to do.
absl::StatusOr<v1::RunStatus> InspectRun(
    const learner::RunFolder& folder,
    const std::optional<rpc::Credentials>& credentials,
    const learner::Notify& notify = [](std::string_view) {});

}  // namespace spar::cli

#endif  // SPAR_CLI_ASK_STATUS_H_
