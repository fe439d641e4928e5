// Times recorded execution against plain LibTorch on the same device.

#include <atomic>
#include <functional>
#include <stop_token>
#include <vector>

#include "absl/strings/str_format.h"
#include "base/clock.h"
#include "base/status.h"
#include "base/task_group.h"
#include "benchmarks/gpu/check.h"
#include "benchmarks/random_play_batch.h"
#include "net/backends/torch/torch_network.h"
#include "net/training/torch/torch_trainer.h"
#include "search/self_play.h"

namespace spar::gpu_check {
namespace {

// Does a little work, and says how many positions that was.
using Job = std::function<absl::StatusOr<int64_t>()>;

// Positions a second, with each job on its own thread.
absl::StatusOr<double> RateOnce(const std::vector<Job>& jobs, double seconds) {
  std::atomic<int64_t> positions = 0;
  const absl::Time start = SteadyNow();
  std::vector<Task> tasks;
  tasks.reserve(jobs.size());
  for (const Job& job : jobs) {
    tasks.emplace_back([&](const std::stop_token& /*stop*/) -> absl::Status {
      do {
        SPAR_ASSIGN_OR_RETURN(const int64_t done, job());
        positions += done;
      } while (SteadyNow() < start + absl::Seconds(seconds));
      return absl::OkStatus();
    });
  }
  SPAR_RETURN_IF_ERROR(RunTogether(tasks, {}));
  return positions / absl::ToDoubleSeconds(SteadyNow() - start);
}

// After a timing to warm up, the first in which no graph is recorded.
absl::StatusOr<double> Rate(const Setup& setup, const std::vector<Job>& jobs) {
  constexpr int kMostTimings = 5;
  int64_t graphs = -1;
  for (int timings = 1;; ++timings) {
    SPAR_ASSIGN_OR_RETURN(const double rate, RateOnce(jobs, setup.seconds));
    SPAR_ASSIGN_OR_RETURN(const net::DeviceUsage now,
                          net::UsageOf(setup.device));
    if (std::exchange(graphs, now.graphs) == now.graphs ||
        timings == kMostTimings)
      return rate;
  }
}

absl::StatusOr<double> SelfPlayRate(const Setup& setup,
                                    const net::Network& network) {
  std::vector<Job> jobs(setup.threads);
  uint64_t seed = 0;
  for (Job& job : jobs) {
    const auto play = std::make_shared<search::SelfPlay>(
        setup.game, search::SelfPlayOptions{.parallel_games = setup.games},
        network, ++seed);
    job = [play]() -> absl::StatusOr<int64_t> {
      const int64_t before = play->evaluations();
      SPAR_RETURN_IF_ERROR(play->Step().status());
      return play->evaluations() - before;
    };
  }
  return Rate(setup, jobs);
}

absl::StatusOr<double> TrainingRate(const Setup& setup, const net::Model& model,
                                    net::Execution execution) {
  Random random(1);
  const net::TrainingBatch batch =
      RandomPlayBatch(*setup.game, setup.batch, random);
  SPAR_ASSIGN_OR_RETURN(
      const auto trainer,
      net::MakeTorchTrainer(model, {.device = setup.device},
                            net::GradientMethod::kFastest, execution));
  for (int i = 1; i < trainer->depth(); ++i)
    SPAR_RETURN_IF_ERROR(trainer->Submit(batch, kStep));
  const Job step = [&]() -> absl::StatusOr<int64_t> {
    SPAR_RETURN_IF_ERROR(trainer->Submit(batch, kStep));
    SPAR_RETURN_IF_ERROR(trainer->Collect().status());
    return batch.count;
  };
  return Rate(setup, {step});
}

void PrintRates(std::string_view what, double recorded, double plain) {
  absl::PrintF("  %-32s %9.0f recorded, %9.0f plain: %.2f times\n", what,
               recorded, plain, recorded / plain);
}

}  // namespace

absl::Status MeasureSpeed(const Setup& setup) {
  absl::PrintF("%s at %dx%d: %d threads of %d games, and steps of %d samples\n",
               setup.game->name(), setup.architecture.blocks,
               setup.architecture.channels, setup.threads, setup.games,
               setup.batch);
  absl::PrintF("  plain is with no graph, and for self-play in float32\n");
  const net::Model model = StartingModel(setup);
  SPAR_ASSIGN_OR_RETURN(const auto recorded, RecordedNetwork(setup, model));
  SPAR_ASSIGN_OR_RETURN(
      const auto plain,
      net::MakeTorchNetwork(model, model.encoding, setup.device, "float32",
                            net::Execution::kPlain));
  SPAR_ASSIGN_OR_RETURN(double fast, SelfPlayRate(setup, *recorded));
  SPAR_ASSIGN_OR_RETURN(double slow, SelfPlayRate(setup, *plain));
  PrintRates("self-play evaluations a second", fast, slow);

  SPAR_ASSIGN_OR_RETURN(fast,
                        TrainingRate(setup, model, net::Execution::kRecorded));
  SPAR_ASSIGN_OR_RETURN(slow,
                        TrainingRate(setup, model, net::Execution::kPlain));
  PrintRates("training samples a second", fast, slow);
  return absl::OkStatus();
}

}  // namespace spar::gpu_check
