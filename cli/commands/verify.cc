#include <iostream>
#include <memory>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/status.h"
#include "cli/subcommand.h"
#include "learner/storage/audit.h"
#include "nlohmann/json.hpp"

namespace spar::cli::verify_command {
namespace {

struct Flags {
  std::string dir;
  bool quick = false;
  bool json = false;
};

std::string AsJson(const learner::Audit& audit) {
  const nlohmann::ordered_json json = {
      {"clean", audit.problems.empty()}, {"games", audit.games},
      {"positions", audit.positions},    {"segments", audit.segments},
      {"models", audit.models},          {"deleted_games", audit.deleted_games},
      {"problems", audit.problems},      {"notes", audit.notes}};
  // A path need not be UTF-8.
  return json.dump(-1, ' ', /*ensure_ascii=*/false,
                   nlohmann::json::error_handler_t::replace) +
         "\n";
}

std::string AsText(const learner::Audit& audit) {
  std::string text;
  for (const std::string& note : audit.notes)
    absl::StrAppend(&text, "note     ", note, "\n");
  for (const std::string& problem : audit.problems)
    absl::StrAppend(&text, "problem  ", problem, "\n");
  absl::StrAppendFormat(
      &text, "%-8s games: %d, positions: %d, segments: %d, networks: %d\n",
      audit.problems.empty() ? "clean" : "checked", audit.games,
      audit.positions, audit.segments, audit.models);
  return text;
}

absl::Status Run(const Flags& flags, const std::stop_token& stop) {
  SPAR_ASSIGN_OR_RETURN(
      const learner::Audit audit,
      learner::AuditRun(
          {flags.dir},
          {.replay_games = !flags.quick, .progress = LogLine, .stop = stop}));
  std::cout << (flags.json ? AsJson(audit) : AsText(audit)) << std::flush;
  const size_t problems = audit.problems.size();
  if (problems == 0) return absl::OkStatus();
  return absl::DataLossError(absl::StrCat(
      flags.dir, " has ", problems, problems == 1 ? " problem" : " problems"));
}

Action Define(CLI::App& command) {
  auto flags = std::make_shared<Flags>();
  command.add_option("D", flags->dir, "A run folder, stopped or live")
      ->required();
  command.add_flag("--quick", flags->quick,
                   "Do not replay the games against the rules");
  command.add_flag("--json", flags->json, "Print one JSON object");
  return [flags](const std::stop_token& stop) { return Run(*flags, stop); };
}

const Subcommand kVerify("verify", "Check a run folder for damage", Define);

}  // namespace
}  // namespace spar::cli::verify_command
