#include "base/status.h"

#include <iostream>
#include <memory>
#include <string>
#include <system_error>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "cli/ask_status.h"
#include "cli/flags/role_flags.h"
#include "cli/reports/run_report.h"
#include "cli/subcommand.h"
#include "learner/monitoring/run_status.h"
#include "learner/monitoring/status_report.h"
#include "nlohmann/json.hpp"

namespace spar::cli::status_command {
namespace {

struct Flags {
  std::string run;
  std::string credentials;
  bool json = false;
};

// A live run's learner knows more than its files, which do if it is silent.
absl::StatusOr<v1::RunStatus> InspectRun(
    const learner::RunFolder& folder,
    const std::optional<rpc::Credentials>& credentials) {
  SPAR_ASSIGN_OR_RETURN(v1::RunStatus stored,
                        learner::ReadRunStatus(folder, LogLine));
  if (!stored.live()) return stored;
  auto live = AskLearner("@" + folder.address().string(), credentials);
  if (!live.ok()) {
    LogLine(absl::StrCat("going by the run's files alone, as ",
                         live.status().message()));
  }
  if (!live.ok() || live->run_id() != stored.run_id()) return stored;
  live->set_best(stored.best());
  return live;
}

absl::StatusOr<v1::RunStatus> Find(const Flags& flags) {
  SPAR_ASSIGN_OR_RETURN(
      const auto credentials,
      CredentialsIn(flags.credentials, rpc::Credentials::Holder::kWorker));
  const std::string& run = flags.run;
  std::error_code error;
  const bool is_address =
      !std::filesystem::exists(run, error) &&
      (run.starts_with('@') ||
       (absl::StrContains(run, ':') && !absl::StrContains(run, '/')));
  return is_address ? AskLearner(run, credentials)
                    : InspectRun({run}, credentials);
}

absl::Status Run(const Flags& flags) {
  SPAR_ASSIGN_OR_RETURN(const v1::RunStatus status, Find(flags));
  if (flags.json) {
    // A path need not be UTF-8.
    std::cout << learner::StatusJson(status).dump(
                     -1, ' ', /*ensure_ascii=*/false,
                     nlohmann::json::error_handler_t::replace)
              << "\n";
  } else {
    std::cout << FormatStatus(status);
  }
  return absl::OkStatus();
}

Action Define(CLI::App& command) {
  auto flags = std::make_shared<Flags>();
  command
      .add_option("RUN", flags->run,
                  "A run folder, or a learner's HOST:PORT or @FILE")
      ->required();
  AddCredentialsFlag(command, flags->credentials);
  command.add_flag("--json", flags->json, "Print one JSON object");
  return [flags](const std::stop_token& /*stop*/) { return Run(*flags); };
}

const Subcommand kStatus("status", "Show where a run stands", Define);

}  // namespace
}  // namespace spar::cli::status_command
