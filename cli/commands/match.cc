#include <iostream>
#include <memory>

#include "base/output_file.h"
#include "base/status.h"
#include "cli/busy_work.h"
#include "cli/evaluation_meter.h"
#include "cli/flags/match_flags.h"
#include "cli/flags/record_argument.h"
#include "cli/match_event.h"
#include "cli/match_session.h"
#include "cli/reports/match_json.h"
#include "cli/reports/match_report.h"
#include "cli/subcommand.h"

namespace spar::cli::match_command {
namespace {

absl::Status Run(const MatchFlags& flags, const std::stop_token& stop) {
  if (!flags.records.empty()) {
    SPAR_RETURN_IF_ERROR(
        CheckOutputPath(flags.records, {FileOfRecords(flags.openings)}));
  }
  EvaluationMeter meter;
  const auto prepare = [&] { return PrepareMatch(flags, meter, stop); };
  SPAR_ASSIGN_OR_RETURN(const MatchEvent event,
                        AbandonOnStop(stop, EXIT_FAILURE, prepare));
  MatchSession session(flags, event, meter);
  if (!flags.records.empty()) {
    SPAR_RETURN_IF_ERROR(
        AbandonOnStop(stop, EXIT_FAILURE, [&] { return session.Resume(); }));
  }
  absl::Status status = session.Play(stop);

  const auto format = flags.json ? FormatResultsJson : FormatResults;
  std::cout << format(session.scoreboard()) << std::flush;
  if (stop.stop_requested()) {
    LogLine(flags.records.empty()
                ? "stopped; the games in progress were not counted"
                : "stopped; the same command resumes the match");
  }
  return status;
}

Action Define(CLI::App& command) {
  auto flags = std::make_shared<MatchFlags>();
  AddMatchFlags(command, *flags);
  return [flags](const std::stop_token& stop) { return Run(*flags, stop); };
}

const Subcommand kMatch("match", "Play a match or a tournament", Define);

}  // namespace
}  // namespace spar::cli::match_command
