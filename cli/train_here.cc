#include "cli/train_here.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "actor/actor.h"
#include "base/clock.h"
#include "base/status.h"
#include "base/task_group.h"
#include "cli/busy_work.h"
#include "cli/flags/page.h"
#include "cli/flags/role_flags.h"
#include "cli/flags/worker_flags.h"
#include "cli/other_gpus.h"
#include "cli/reports/run_report.h"
#include "cli/subcommand.h"
#include "evaluator/evaluator.h"
#include "learner/learner.h"
#include "learner/monitoring/monitor.h"
#include "net/backends/torch/devices.h"
#include "web/server/site.h"

namespace spar::cli {
namespace {

// Runs the three roles in two phases. The actor plays while the learner trains,
// and then the evaluator has every core for the final match. Each further GPU
// has an actor and a trainer.
absl::Status RunRoles(learner::Learner& learner, const LearnerFlags& flags,
                      const learner::LearnerOptions& options,
                      const evaluator::OwnAnchors& anchors, LivePanel& panel,
                      const std::stop_token& stop) {
  CoreBudget budget(flags.network.threads);
  net::BackendOptions backend = flags.network.backend;
  backend.notify = OnceEach(options.notify);
  actor::ActorOptions actor;
  actor.learner = learner.address();
  actor.credentials = options.credentials;
  actor.backend = backend;
  SPAR_ASSIGN_OR_RETURN(const auto gpus, OtherGpus(options.resources.device));
  const int actors = static_cast<int>(gpus.size()) + 1;
  actor.threads = std::max(budget.cores() / actors, 1);
  evaluator::EvaluatorOptions evaluator;
  evaluator.learner = learner.address();
  evaluator.credentials = options.credentials;
  evaluator.backend = backend;
  evaluator.threads = budget.cores();
  evaluator.anchors = anchors;
  SPAR_ASSIGN_OR_RETURN(
      const auto monitor,
      learner::Monitor::Start(
          {.metrics = flags.metrics,
           .threads = budget.cores(),
           .log = options.notify,
           .learner = [&learner] { return learner.Describe(); },
           .run_dir = options.dir,
           .actor = actor.counts,
           .evaluator = evaluator.counts}));

  std::stop_source trained;
  std::stop_source done;
  const std::stop_callback forward(stop, [&done] { done.request_stop(); });
  const Task learn = [&](const std::stop_token& halt) {
    absl::Status status = learner.Train(budget, halt);
    trained.request_stop();
    if (status.ok()) status = learner.GateFinalWeights(halt);
    done.request_stop();
    return status;
  };
  const auto act_on = [&](const std::string& device, uint64_t seed) -> Task {
    actor::ActorOptions own = actor;
    own.backend.device = device;
    own.seed = seed;
    return [&, own](const std::stop_token& /*halt*/) {
      while (learner.borrowing()) {
        if (!SleepFor(absl::Milliseconds(kPollMilliseconds),
                      trained.get_token()))
          return absl::OkStatus();
      }
      return actor::RunActor(own, budget, trained.get_token());
    };
  };
  const Task evaluate = [&](const std::stop_token& halt) {
    return evaluator::RunEvaluator(evaluator, budget, halt);
  };
  const Task show = [&](const std::stop_token& halt) {
    return FollowRun(learner, panel, halt);
  };
  std::vector<Task> tasks = {learn, act_on(backend.device, learner.seed()),
                             evaluate, show};
  for (const std::string& gpu : gpus) {
    tasks.push_back(
        Dispensable(act_on(gpu, DeriveSeed(learner.seed(), tasks.size())),
                    "the actor on " + gpu, options.notify));
    tasks.push_back(TrainerOn(gpu, learner, flags.credentials, options.notify));
  }
  SPAR_RETURN_IF_ERROR(RunTogether(tasks, done.get_token()));
  if (stop.stop_requested()) learner.AwaitLastGames(actors);
  return absl::OkStatus();
}

// Null if there is no server.
absl::StatusOr<std::shared_ptr<web::Site>> ShowRun(
    web::HttpServer* server, const learner::Learner& learner,
    const learner::LearnerOptions& options,
    const net::BackendOptions& backend) {
  if (server == nullptr) return nullptr;
  const auto ask = [&learner] { return learner.Describe(); };
  SPAR_ASSIGN_OR_RETURN(auto site, web::RunSite({options.dir}, ask, backend));
  OpenPage(*server, site, options.notify);
  return site;
}

}  // namespace

absl::Status TrainHere(const TrainFlags& flags, learner::LearnerOptions options,
                       const ResultSink& on_result,
                       const std::stop_token& stop) {
  LivePanel panel;
  options.notify = [&panel](std::string_view line) { panel.Log(line); };
  if (options.games_from.empty() ||
      options.limits.steps == learner::RunLimits::kNone) {
    options.resources.threads = std::max(1, flags.network.threads / 2);
    options.resources.play_threads = flags.network.threads;
  }
  SPAR_ASSIGN_OR_RETURN(const evaluator::OwnAnchors anchors,
                        ParseAnchors(flags.anchors, flags.network.backend));
  for (const auto& [name, make] : anchors) options.anchors.push_back(name);
  options.check_game = [&anchors](const std::shared_ptr<const Game>& game) {
    return evaluator::Anchors::Make(anchors, game).status();
  };
  SPAR_ASSIGN_OR_RETURN(PageServer port, ListenForPage(flags.http));
  SPAR_ASSIGN_OR_RETURN(const auto health, AnswerProbes(flags.health));
  const auto start = [&] { return learner::Learner::Start(options, stop); };
  SPAR_ASSIGN_OR_RETURN(const auto learner,
                        AbandonOnStop(stop, EXIT_SUCCESS, start));
  if (health != nullptr) health->SetReady();
  SPAR_ASSIGN_OR_RETURN(const std::optional<net::Gpu> gpu,
                        net::FindGpu(options.resources.device));
  panel.Log(absl::StrFormat(
      "training %s in %s on %d %s%s, listening on %s",
      learner->Describe().game(), options.dir.string(), flags.network.threads,
      flags.network.threads == 1 ? "core" : "cores",
      gpu ? " and " + gpu->name : "", learner->address()));
  const PageServer server = std::move(port);  // It must end before the learner.
  SPAR_ASSIGN_OR_RETURN(
      const auto site,
      ShowRun(server.get(), *learner, options, flags.network.backend));
  absl::Status outcome = ExplainGpuFailure(
      RunRoles(*learner, flags, options, anchors, panel, stop));
  const v1::RunStatus status = learner->Describe();
  if (outcome.ok()) on_result(status);
  if (site != nullptr)
    site->Close({ServeCommand(options.dir, *server), status, outcome});
  return outcome;
}

}  // namespace spar::cli
