// Training samples a second on one core: the plain float32 LibTorch step beside
// the one that `spar train` takes. Both include the optimiser.

#include <memory>

#include "absl/strings/str_cat.h"
#include "benchmark/benchmark.h"
#include "benchmarks/random_play_batch.h"
#include "games/registry.h"
#include "net/training/torch/torch_trainer.h"

namespace spar {
namespace {

constexpr int kBatchSize = 128;
constexpr net::StepOptions kStep{.learning_rate = 0.003F,
                                 .average_rate = 0.05F};

void TrainingStep(benchmark::State& state, net::GradientMethod method) {
  const auto game = MakeGame(absl::StrCat("go", state.range(0))).value();
  const net::Architecture architecture{
      .blocks = static_cast<int>(state.range(1)),
      .channels = static_cast<int>(state.range(2)),
      .pool_every = static_cast<int>(state.range(3))};
  Random random(1);
  const net::Model model =
      net::NewModel(game->name(), game->encoding(), architecture, random);
  const net::TrainingBatch batch = RandomPlayBatch(*game, kBatchSize, random);
  const std::unique_ptr<net::Trainer> trainer =
      net::MakeTorchTrainer(model, {.device = "cpu"}, method).value();
  trainer->Step(batch, kStep).value();  // Sets up, and chooses the method.
  while (state.KeepRunning()) trainer->Step(batch, kStep).value();
  state.SetItemsProcessed(state.iterations() * kBatchSize);
}

void Networks(benchmark::Benchmark* benchmark) {
  benchmark->ArgNames({"go", "blocks", "channels", "pool_every"})
      ->Args({9, 4, 32, 0})
      ->Args({9, 6, 48, 3})
      ->Args({9, 6, 64, 3})
      ->Args({13, 4, 32, 2})
      ->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(TrainingStep, plain, net::GradientMethod::kFloat32)
    ->Apply(Networks);
BENCHMARK_CAPTURE(TrainingStep, tuned, net::GradientMethod::kFastest)
    ->Apply(Networks);

}  // namespace
}  // namespace spar
