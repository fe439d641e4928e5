// Checks a device's fast paths against float32 on the CPU, and times them
// against plain float32 LibTorch on the same device. See docs/gpu.md.

#include <algorithm>
#include <atomic>
#include <cmath>
#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "absl/flags/flag.h"
#include "absl/flags/parse.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "benchmarks/random_play_batch.h"
#include "games/registry.h"
#include "net/torch/torch_network.h"
#include "net/torch/torch_trainer.h"
#include "search/self_play.h"

ABSL_FLAG(std::string, device, "cuda", "cpu, cuda or cuda:N");
ABSL_FLAG(std::string, precision, "float16", "of the fast path's inference");
ABSL_FLAG(std::string, game, "go9", "the game to play");
ABSL_FLAG(int, blocks, 10, "the network's depth");
ABSL_FLAG(int, channels, 128, "the network's width");
ABSL_FLAG(int, batch, 256, "positions in a step, and games for each thread");
ABSL_FLAG(int, threads, 8, "that evaluate or play at once");
ABSL_FLAG(double, seconds, 3, "for each timing, and as much again to warm up");

namespace spar {
namespace {

constexpr StepOptions kStep{.learning_rate = 0.003F, .average_rate = 1};
constexpr double kMaxRelativeError = 0.03;

// Does a little work, and says how many positions that was.
using Job = std::function<absl::StatusOr<int64_t>()>;

// Positions a second, with each job on its own thread.
absl::StatusOr<double> Rate(const std::vector<Job>& jobs) {
  std::vector<absl::Status> results(jobs.size());
  double rate = 0;
  for (int round = 0; round < 2; ++round) {
    std::atomic<int64_t> positions = 0;
    const absl::Time start = absl::Now();
    const absl::Time end = start + absl::Seconds(absl::GetFlag(FLAGS_seconds));
    std::vector<std::jthread> threads;
    threads.reserve(jobs.size());
    for (size_t i = 0; i < jobs.size(); ++i) {
      threads.emplace_back([&, i] {
        do {
          const absl::StatusOr<int64_t> done = jobs[i]();
          results[i].Update(done.status());
          positions += done.value_or(0);
        } while (results[i].ok() && absl::Now() < end);
      });
    }
    threads.clear();
    rate = positions / absl::ToDoubleSeconds(absl::Now() - start);
  }
  for (const absl::Status& result : results) SPAR_RETURN_IF_ERROR(result);
  return rate;
}

absl::Status CompareRates(std::string_view what, const std::vector<Job>& plain,
                          const std::vector<Job>& fast) {
  SPAR_ASSIGN_OR_RETURN(const double before, Rate(plain));
  SPAR_ASSIGN_OR_RETURN(const double after, Rate(fast));
  absl::PrintF("%-10s %9.0f plain, %9.0f fast, positions a second: %.2fx\n",
               what, before, after, after / before);
  return absl::OkStatus();
}

absl::Status CompareValues(std::string_view what, std::span<const float> fast,
                           std::span<const float> exact) {
  double difference = 0;
  double size = 1e-20;
  for (size_t i = 0; i < exact.size(); ++i) {
    difference += std::pow(fast[i] - exact[i], 2);
    size += std::pow(exact[i], 2);
  }
  const double error = std::sqrt(difference / size);
  absl::PrintF("%-10s relative error %.5f\n", what, error);
  if (error <= kMaxRelativeError) return absl::OkStatus();
  return absl::InternalError(absl::StrFormat(
      "the fast path's error in %s is over %g", what, kMaxRelativeError));
}

// A batch of the right sizes holds a network's outputs too.
absl::Status Evaluate(Backend& backend, TrainingBatch& batch) {
  return backend.Evaluate(
      {batch.count, batch.points, batch.globals},
      {batch.policy, batch.outcomes, batch.score, batch.ownership});
}

class GpuCheck {
 public:
  GpuCheck(std::shared_ptr<const Game> game, const Architecture& architecture)
      : game_(std::move(game)),
        model_(
            NewModel(game_->name(), game_->encoding(), architecture, random_)),
        batch_(RandomPlayBatch(*game_, absl::GetFlag(FLAGS_batch), random_)) {}

  // Leaves the model a little trained, with real norm statistics.
  absl::Status Training() {
    SPAR_ASSIGN_OR_RETURN(
        const auto exact,
        MakeTorchTrainer(model_, {.device = "cpu"}, GradientMethod::kFloat32));
    SPAR_ASSIGN_OR_RETURN(const auto plain,
                          MakeTorchTrainer(model_, {.device = device_},
                                           GradientMethod::kFloat32));
    SPAR_ASSIGN_OR_RETURN(const auto fast,
                          Trainer::Create(model_, {.device = device_}));
    SPAR_ASSIGN_OR_RETURN(const auto expected, FirstLosses(*exact));
    SPAR_ASSIGN_OR_RETURN(const auto actual, FirstLosses(*fast));
    SPAR_RETURN_IF_ERROR(CompareValues("losses", actual, expected));
    SPAR_ASSIGN_OR_RETURN(model_, fast->AveragedModel());
    return CompareRates("training", {StepJob(*plain)}, {StepJob(*fast)});
  }

  absl::Status Inference() const {
    const Encoding& board = game_->encoding();
    SPAR_ASSIGN_OR_RETURN(const auto exact,
                          MakeTorchNetwork(model_, board, "cpu", "float32"));
    SPAR_ASSIGN_OR_RETURN(const auto plain,
                          MakeTorchNetwork(model_, board, device_, "float32",
                                           Batching::kSeparate));
    SPAR_ASSIGN_OR_RETURN(
        const auto fast,
        MakeTorchNetwork(model_, board, device_, absl::GetFlag(FLAGS_precision),
                         Batching::kShared));
    TrainingBatch expected = batch_;
    TrainingBatch actual = batch_;
    SPAR_RETURN_IF_ERROR(Evaluate(*exact->NewBackend(), expected));
    SPAR_RETURN_IF_ERROR(Evaluate(*fast->NewBackend(), actual));
    SPAR_RETURN_IF_ERROR(
        CompareValues("policy", actual.policy, expected.policy));
    SPAR_RETURN_IF_ERROR(
        CompareValues("outcomes", actual.outcomes, expected.outcomes));
    SPAR_RETURN_IF_ERROR(CompareValues("score", actual.score, expected.score));
    SPAR_RETURN_IF_ERROR(
        CompareValues("ownership", actual.ownership, expected.ownership));
    SPAR_RETURN_IF_ERROR(CompareRates("inference", EvaluationJobs(*plain),
                                      EvaluationJobs(*fast)));
    return CompareRates("self-play", SelfPlayJobs(*plain), SelfPlayJobs(*fast));
  }

 private:
  // Those after the first step show whether the gradients agree.
  absl::StatusOr<std::vector<float>> FirstLosses(Trainer& trainer) const {
    std::vector<float> all;
    for (int i = 0; i < 5; ++i) {
      SPAR_ASSIGN_OR_RETURN(const Losses losses, trainer.Step(batch_, kStep));
      all.insert(all.end(), {losses.policy, losses.reply, losses.value,
                             losses.score, losses.ownership});
    }
    return all;
  }

  Job StepJob(Trainer& trainer) const {
    return [&]() -> absl::StatusOr<int64_t> {
      SPAR_RETURN_IF_ERROR(trainer.Step(batch_, kStep).status());
      return batch_.count;
    };
  }

  std::vector<Job> EvaluationJobs(const Network& network) const {
    std::vector<Job> jobs(absl::GetFlag(FLAGS_threads));
    for (Job& job : jobs) {
      job = [backend = std::shared_ptr(network.NewBackend()),
             batch = batch_]() mutable -> absl::StatusOr<int64_t> {
        SPAR_RETURN_IF_ERROR(Evaluate(*backend, batch));
        return batch.count;
      };
    }
    return jobs;
  }

  std::vector<Job> SelfPlayJobs(const Network& network) const {
    std::vector<Job> jobs(absl::GetFlag(FLAGS_threads));
    SelfPlayOptions options;
    options.parallel_games = batch_.count;
    uint64_t seed = 0;
    for (Job& job : jobs) {
      job =
          [play = std::make_shared<SelfPlay>(
               game_, options, network, ++seed)]() -> absl::StatusOr<int64_t> {
        const int64_t before = play->evaluations();
        SPAR_RETURN_IF_ERROR(play->Step().status());
        return play->evaluations() - before;
      };
    }
    return jobs;
  }

  std::string device_ = absl::GetFlag(FLAGS_device);
  Random random_{1};
  std::shared_ptr<const Game> game_;
  Model model_;
  TrainingBatch batch_;
};

absl::Status CheckDevice() {
  if (absl::GetFlag(FLAGS_batch) < 2 || absl::GetFlag(FLAGS_threads) < 1)
    return absl::InvalidArgumentError(
        "--batch must be 2 or more, and --threads 1 or more");
  const Architecture architecture{.blocks = absl::GetFlag(FLAGS_blocks),
                                  .channels = absl::GetFlag(FLAGS_channels),
                                  .pool_every = 3};
  SPAR_RETURN_IF_ERROR(CheckArchitecture(architecture));
  SPAR_ASSIGN_OR_RETURN(auto game, MakeGame(absl::GetFlag(FLAGS_game)));
  GpuCheck check(std::move(game), architecture);
  SPAR_RETURN_IF_ERROR(check.Training());
  return check.Inference();
}

}  // namespace
}  // namespace spar

int main(int argc, char** argv) {
  absl::ParseCommandLine(argc, argv);
  const absl::Status status = spar::CheckDevice();
  if (status.ok()) return 0;
  absl::FPrintF(stderr, "error: %s\n", status.message());
  return absl::IsInternal(status) ? 1 : 2;
}
