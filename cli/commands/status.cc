#include "base/status.h"

#include <algorithm>
#include <iostream>
#include <memory>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "cli/ask_status.h"
#include "cli/flags/role_flags.h"
#include "cli/reports/run_report.h"
#include "cli/subcommand.h"
#include "learner/monitoring/status_report.h"

namespace spar::cli::status_command {
namespace {

constexpr int kCandidatesShown = 10;

struct Flags {
  std::string run;
  std::string credentials;
  bool json = false;
};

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
                    : InspectRun({run}, credentials, LogLine);
}

// By role, and then by name.
std::vector<v1::WorkerStatus> WorkersInOrder(const v1::RunStatus& status) {
  std::vector workers(status.workers().begin(), status.workers().end());
  std::ranges::sort(workers, {}, [](const v1::WorkerStatus& worker) {
    return std::pair<int, std::string_view>(worker.role(), worker.name());
  });
  return workers;
}

std::string AsText(const v1::RunStatus& status) {
  std::string text;
  const auto add = [&text](std::string_view label, std::string_view line) {
    absl::StrAppendFormat(&text, "%-10s %s\n", label, line);
  };
  add("run", absl::StrCat(status.game(),
                          status.live() ? ", running for " : ", stopped after ",
                          FormatClock(status.seconds())));
  add("play", absl::StrFormat("%d games, %d positions, %d games rejected",
                              status.games(), status.positions(),
                              status.rejected_games()));
  if (status.steps() > 0) {
    add("training",
        absl::StrFormat("%dx%d, %d steps, %d samples", status.blocks(),
                        status.channels(), status.steps(), status.samples()));
    add("losses", FormatLosses(status.losses()));
  }
  if (status.rollbacks() > 0)
    add("rollbacks",
        absl::StrCat(status.rollbacks(), ", after training went wrong"));
  if (status.paused()) add("training", "paused");
  add("gate", FormatGate(status));
  const int count = status.history_size();
  for (int i = std::max(0, count - kCandidatesShown); i < count; ++i) {
    add("", FormatCandidate(status.history(i)));
  }
  for (const v1::Stall& holdup : status.holdups())
    add("warning", FormatHoldup(holdup));
  if (status.has_stall()) add("warning", FormatStall(status.stall()));
  if (const auto curve = CurveLines(status); !curve.empty()) {
    add("rating", absl::StrFormat("Elo with 95%% intervals, from %d games",
                                  status.rating_games()));
    for (const std::string& line : curve) add("", line);
  }
  for (const std::string& line : AnchorTroubles(status)) add("anchor", line);
  add("best", status.best());
  if (status.deferred_calls() + status.refused_calls() > 0) {
    add("calls",
        absl::StrFormat("%d put off while the learner was behind, %d refused "
                        "to strangers",
                        status.deferred_calls(), status.refused_calls()));
  }
  for (const v1::WorkerStatus& worker : WorkersInOrder(status))
    add(RoleName(worker.role()), FormatWorker(worker));
  for (const v1::WorkerStatus& worker : status.absent_workers())
    add("absent",
        absl::StrCat(RoleName(worker.role()), " ", FormatWorker(worker)));
  return text;
}

absl::Status Run(const Flags& flags) {
  SPAR_ASSIGN_OR_RETURN(const v1::RunStatus status, Find(flags));
  std::cout << (flags.json ? StatusAsJson(status) : AsText(status));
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
