#include <algorithm>
#include <chrono>
#include <iostream>
#include <memory>
#include <string>
#include <system_error>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "cli/run_curve.h"
#include "cli/run_report.h"
#include "cli/status_json.h"
#include "cli/subcommand.h"
#include "learner/run_status.h"
#include "proto/address.h"
#include "proto/redialer.h"

namespace spar::status_command {
namespace {

constexpr std::chrono::seconds kPatience(5);
constexpr int kCandidatesShown = 10;

struct Flags {
  std::string run;
  bool json = false;
};

absl::StatusOr<v1::RunStatus> Ask(const std::string& address) {
  SPAR_ASSIGN_OR_RETURN(const std::string target, ResolveAddress(address));
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + kPatience);
  v1::RunStatus status;
  const grpc::Status call = Dial(target)->GetStatus(&context, {}, &status);
  if (call.ok()) return status;
  return absl::UnavailableError(absl::StrCat("no learner answers at ", target,
                                             ": ", call.error_message()));
}

// A live run's learner knows more than its files, if it can be reached.
absl::StatusOr<v1::RunStatus> Inspect(const RunFolder& folder) {
  SPAR_ASSIGN_OR_RETURN(v1::RunStatus stored, ReadRunStatus(folder));
  if (!stored.live()) return stored;
  auto live = Ask("@" + folder.address().string());
  if (!live.ok() || live->run_id() != stored.run_id()) return stored;
  live->set_best(stored.best());
  return live;
}

absl::StatusOr<v1::RunStatus> Find(const std::string& run) {
  std::error_code error;
  const bool is_address =
      !std::filesystem::exists(run, error) &&
      (run.starts_with('@') ||
       (absl::StrContains(run, ':') && !absl::StrContains(run, '/')));
  return is_address ? Ask(run) : Inspect({run});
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
  add("gate", FormatGate(status));
  const int count = status.history_size();
  for (int i = std::max(0, count - kCandidatesShown); i < count; ++i) {
    add("", FormatCandidate(status.history(i)));
  }
  if (status.has_stall()) add("warning", FormatStall(status.stall()));
  if (const auto curve = CurveLines(status); !curve.empty()) {
    add("rating", absl::StrFormat("Elo with 95%% intervals, from %d games",
                                  status.rating_games()));
    for (const std::string& line : curve) add("", line);
  }
  for (const std::string& line : AnchorTroubles(status)) add("anchor", line);
  add("best", status.best());
  for (const v1::WorkerStatus& worker : status.workers()) {
    add(worker.role() == v1::ROLE_ACTOR ? "actor" : "evaluator",
        absl::StrFormat("%s %s, heard %.0f s ago", worker.name(),
                        worker.backend(), worker.silent_seconds()));
  }
  return text;
}

absl::Status Run(const Flags& flags) {
  SPAR_ASSIGN_OR_RETURN(const v1::RunStatus status, Find(flags.run));
  std::cout << (flags.json ? StatusAsJson(status) : AsText(status));
  return absl::OkStatus();
}

Action Define(CLI::App& command) {
  auto flags = std::make_shared<Flags>();
  command
      .add_option("RUN", flags->run,
                  "A run folder, or a learner's HOST:PORT or @FILE")
      ->required();
  command.add_flag("--json", flags->json, "Print one JSON object");
  return [flags](const std::stop_token& /*stop*/) { return Run(*flags); };
}

const Subcommand kStatus("status", "Show where a run stands", Define);

}  // namespace
}  // namespace spar::status_command
