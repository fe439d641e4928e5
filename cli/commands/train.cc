#include <cstdlib>
#include <iostream>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/status.h"
#include "cli/flags/page.h"
#include "cli/flags/worker_flags.h"
#include "cli/reports/run_report.h"
#include "cli/subcommand.h"
#include "cli/train_here.h"
#include "games/plugin/loader.h"
#include "games/registry.h"

namespace spar::cli::train_command {
namespace {

std::string NextSteps(const learner::LearnerOptions& options,
                      const std::string& trained_as,
                      const std::vector<std::string>& anchors) {
  const std::string spar = CommandName();
  const std::string dir = ShellWord(options.dir);
  const auto made = MakeGame(trained_as);
  const std::string game = made.ok() ? (*made)->name() : trained_as;
  std::string first_step;
  if (const std::optional<Path> library = plugin::PathGivenFor(game)) {
    const char* others = std::getenv("SPAR_GAME_PATH");
    first_step = absl::StrCat(
        "\nTo find the game:     export SPAR_GAME_PATH=", ShellWord(*library),
        others != nullptr ? ":$SPAR_GAME_PATH" : "");
  }
  std::string anchor_flags;
  for (const std::string& anchor : anchors)
    absl::StrAppend(&anchor_flags, " --anchor ", ShellWord(anchor));
  return first_step +
         absl::StrFormat(
             "\nTo test it:           %1$s match %2$s %3$s random\n"
             "To play against it:   %1$s serve %3$s\n"
             "To use it as engine:  %1$s engine %3$s\n"
             "To train it further:  %1$s train %2$s --dir %3$s --minutes "
             "30%4$s\n",
             spar, ShellWord(game), dir, anchor_flags);
}

absl::Status Run(const TrainFlags& flags, const std::stop_token& stop) {
  SPAR_ASSIGN_OR_RETURN(const learner::LearnerOptions options,
                        LearnerOptionsOf(flags));
  const auto report = [&](const v1::RunStatus& status) {
    std::cout << FormatResult(status)
              << NextSteps(options, status.game(), flags.anchors) << std::flush;
  };
  return TrainHere(flags, options, report, stop);
}

Action Define(CLI::App& command) {
  auto flags = std::make_shared<TrainFlags>();
  AddLearnerFlags(command, *flags);
  AddAnchorFlag(command, flags->anchors);
  AddHttpFlag(command, flags->http);
  return [flags](const std::stop_token& stop) { return Run(*flags, stop); };
}

const Subcommand kTrain("train", "Learn a game on this machine, or resume",
                        Define);

}  // namespace
}  // namespace spar::cli::train_command
