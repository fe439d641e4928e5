#include "cli/compare_runs.h"

#include <algorithm>
#include <iostream>
#include <utility>

#include "absl/crc/crc32c.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/clock.h"
#include "base/output_file.h"
#include "base/status.h"
#include "cli/flags/worker_flags.h"
#include "cli/reports/comparison_report.h"
#include "cli/subcommand.h"
#include "configs/anchor_name.h"
#include "engine/players/player_spec.h"
#include "experiments/plot.h"
#include "games/registry.h"
#include "learner/storage/run_folder.h"

namespace spar::cli {
namespace {

constexpr absl::Duration kProgressInterval = absl::Seconds(10);

// Each is a PLAYER, or NAME=PLAYER as for `train`.
absl::StatusOr<std::vector<experiments::ComparedAnchor>> AnchorsOf(
    const CompareFlags& flags, const std::string& game_name,
    const NetworkFlags& network) {
  SPAR_ASSIGN_OR_RETURN(const auto game, MakeGame(game_name));
  std::vector<experiments::ComparedAnchor> anchors;
  for (const std::string& argument : flags.anchors) {
    const std::string name = argument.substr(0, argument.find('='));
    const bool named = name != argument && configs::CheckAnchorName(name).ok();
    SPAR_ASSIGN_OR_RETURN(
        evaluator::Anchor anchor,
        MakeAnchor(argument.substr(named ? name.size() + 1 : 0), game,
                   network.backend));
    anchors.push_back(
        {named ? name : anchor.player->name(),
         absl::StrCat("anchor/", absl::ComputeCrc32c(anchor.identity())),
         anchor});
  }
  return anchors;
}

absl::Status CheckPlotFile(const Path& plot) {
  if (!absl::EndsWithIgnoreCase(plot.native(), ".svg"))
    return BadInput("--plot ", plot.string(),
                    ": a plot is SVG, so end its name in .svg");
  return CheckOutputFile(plot, FileKind::kPlot);
}

}  // namespace

void AddCompareFlags(CLI::App& command, CompareFlags& flags) {
  command
      .add_option(
          "--games", flags.games,
          absl::StrCat("That each network plays, and a run's last twice "
                       "as many (default: ",
                       flags.games, ")"))
      ->check(CLI::Range(2, 1'000'000));
  command
      .add_option("--visits", flags.visits,
                  absl::StrCat("For each move of those games (default: ",
                               flags.visits, ")"))
      ->check(CLI::Range(1, engine::PlayerSpec::kMaxVisits));
  command
      .add_option(
          "--by", flags.by,
          "What counts as compute: flops (default), seconds, games or steps")
      ->check(CLI::IsMember({"flops", "seconds", "games", "steps"})
                  .description(""));
  command
      .add_option("--anchor", flags.anchors, "Put this player on the scale too")
      ->type_name("[NAME=]PLAYER")
      ->allow_extra_args(false);
  command
      .add_option("--results", flags.results,
                  "Keep the games' results here, and resume from those that "
                  "are there (default: compare.jsonl beside the first run)")
      ->type_name("FILE");
  command
      .add_option(
          "--plot", flags.plot,
          "The .svg file to draw (default: compare.svg beside the first run)")
      ->type_name("FILE");
  command.add_flag("--json", flags.json, "Print one JSON object");
}

absl::Status CheckCompareFlags(const CompareFlags& flags,
                               const std::string& game,
                               const NetworkFlags& network) {
  if (!flags.plot.empty()) SPAR_RETURN_IF_ERROR(CheckPlotFile(flags.plot));
  if (!flags.results.empty())
    SPAR_RETURN_IF_ERROR(
        experiments::ResultLog::Open(flags.results, flags.visits).status());
  return AnchorsOf(flags, game, network).status();
}

absl::Status CompareRuns(std::span<const Path> paths, const CompareFlags& flags,
                         const NetworkFlags& network,
                         const std::stop_token& stop) {
  const auto& measures = experiments::kMeasureNames;
  const auto measure = static_cast<experiments::Measure>(
      std::ranges::find(measures, flags.by) - measures.begin());
  SPAR_ASSIGN_OR_RETURN(const experiments::RunGroups runs,
                        experiments::ReadRunGroups(paths, measure));
  const Path beside = (runs.groups[0].runs[0].dir / "..").lexically_normal();
  const Path plot =
      flags.plot.empty() ? beside / learner::kPlotOfRuns : Path(flags.plot);
  const Path log =
      flags.results.empty() ? beside / "compare.jsonl" : Path(flags.results);
  if (IsSameFile(plot, log))
    return BadInput("--plot and --results are one file");
  SPAR_RETURN_IF_ERROR(CheckPlotFile(plot));
  SPAR_ASSIGN_OR_RETURN(auto results,
                        experiments::ResultLog::Open(log, flags.visits));
  SPAR_ASSIGN_OR_RETURN(const auto anchors,
                        AnchorsOf(flags, runs.game, network));

  absl::Time told = SteadyNow();
  const auto progress = [&told](double share) {
    if (SteadyNow() < told + kProgressInterval) return;
    told = SteadyNow();
    LogLine(absl::StrFormat("comparing: %.0f%% of the games", 100 * share));
  };
  SPAR_ASSIGN_OR_RETURN(
      const int64_t played,
      experiments::PlayMissingGames(runs, anchors,
                                    {flags.visits, flags.games, network.threads,
                                     network.backend, progress},
                                    results, stop));
  LogLine(
      absl::StrCat(played, " new games; all results are in ", log.string()));
  if (stop.stop_requested()) {
    LogLine("stopped; the same command resumes");
    return absl::OkStatus();
  }
  const experiments::Comparison comparison =
      experiments::Compare(runs, anchors, results);
  const auto format = flags.json ? FormatComparisonJson : FormatComparison;
  std::cout << format(comparison, flags.visits) << std::flush;
  SPAR_RETURN_IF_ERROR(
      WriteOutputFile(plot, FileKind::kPlot, experiments::PlotSvg(comparison)));
  LogLine("the plot is " + plot.string());
  return absl::OkStatus();
}

}  // namespace spar::cli
