#include "cli/flags/learner_flags.h"

#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "cli/flags/game_argument.h"
#include "cli/flags/model_argument.h"
#include "cli/flags/role_flags.h"
#include "learner/storage/run_folder.h"
#include "net/backends/gpu.h"

namespace spar::cli {
namespace {

absl::Status CheckAboveZero(std::string_view option, auto limit) {
  if (limit > 0) return absl::OkStatus();
  return BadInput(option, " is ", limit, ", but must be above 0");
}

}  // namespace

void AddLearnerFlags(CLI::App& command, LearnerFlags& flags) {
  learner::LearnerOptions& options = flags.options;
  command
      .add_option("CONFIG", options.config,
                  "A game such as go9 or connect4.so, a built-in config or a "
                  ".txtpb file")
      ->transform(PluginByPath());
  command.add_option(
      "--dir", flags.dir,
      "The run folder, to make or resume (default: runs/CONFIG)");
  command.add_option("--minutes", flags.minutes,
                     "Train for this long, which may be a fraction; after an "
                     "early stop, the same command uses the rest");
  command.add_option("--until-games", options.limits.games,
                     "Stop when the whole run has this many games");
  command.add_option(
      "--until-flops", options.limits.flops,
      "Stop when its self-play and training have taken this many "
      "floating-point operations, as in 2e13");
  command.add_option("--until-steps", options.limits.steps,
                     "Stop when it has this many training steps");
  command
      .add_option("--set", options.settings,
                  "Change a config field, as in training.reuse=8")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  command.add_option("--from", flags.from, "Start a new run from this network")
      ->type_name("MODEL");
  command
      .add_option("--games-from", flags.games_from,
                  "Start a new run by training on these runs' games; with "
                  "--until-steps, it plays none of its own")
      ->type_name("RUN");
  command
      .add_option("--fork", flags.fork,
                  "Start a new run with this one's weights, optimiser, games "
                  "and settings, in place of a CONFIG")
      ->type_name("RUN")
      ->needs("--dir")
      ->excludes("--from", "--games-from");
  command
      .add_option("--group", options.group,
                  "Keep it apart from like runs in `compare`, under this name")
      ->type_name("NAME");
  command.add_option("--seed", options.seed,
                     "For the first weights, sampling and openings");
  command
      .add_option("--listen", options.listen,
                  "Where workers can join (default: a free port on loopback)")
      ->type_name("HOST:PORT");
  AddCredentialsFlag(command, flags.credentials);
  command.add_flag("--insecure", options.insecure,
                   "Without --credentials, let in other users, and allow "
                   "--listen beyond loopback");
  AddHealthFlag(command, flags.health);
  AddMetricsFlag(command, flags.metrics);
  AddNetworkFlags(command, flags.network);
  LimitThreadsToCores(command);
}

absl::StatusOr<learner::LearnerOptions> LearnerOptionsOf(
    const LearnerFlags& flags) {
  learner::LearnerOptions options = flags.options;
  if (flags.minutes) {
    if (!std::isfinite(*flags.minutes) || *flags.minutes <= 0) {
      return absl::InvalidArgumentError(absl::StrCat(
          "--minutes is ", *flags.minutes, ", but must be above 0"));
    }
    options.limits.seconds = 60 * *flags.minutes;
  }
  SPAR_RETURN_IF_ERROR(CheckAboveZero("--until-games", options.limits.games));
  SPAR_RETURN_IF_ERROR(CheckAboveZero("--until-flops", options.limits.flops));
  SPAR_RETURN_IF_ERROR(CheckAboveZero("--until-steps", options.limits.steps));
  if (options.config.empty() && !flags.fork)
    return BadInput(
        "CONFIG is required, such as go9, unless there is a --fork");
  options.fork = flags.fork;
  options.games_from.assign(flags.games_from.begin(), flags.games_from.end());
  const std::string name = Path(options.config).filename();
  options.dir = flags.dir.empty()
                    ? Path("runs") / absl::StripSuffix(name, ".txtpb")
                    : Path(flags.dir);
  if (flags.from) {
    // A run that has begun no longer needs the file.
    const absl::StatusOr<Path> found = engine::FindModel(*flags.from);
    if (!found.ok() && !learner::RunFolder{options.dir}.HoldsRun())
      return found.status();
    options.from = found.value_or(*flags.from);
  }
  SPAR_ASSIGN_OR_RETURN(
      options.credentials,
      CredentialsIn(flags.credentials, rpc::Credentials::Holder::kLearner));
  options.resources = {.device = flags.network.backend.device,
                       .threads = flags.network.threads};
  return options;
}

absl::Status ExplainGpuFailure(absl::Status status) {
  if (!net::IsGpuFailure(status)) return status;
  return net::GpuFailure(absl::StrCat(
      status.message(),
      "; no stored game is lost, and the same command resumes the run"));
}

}  // namespace spar::cli
