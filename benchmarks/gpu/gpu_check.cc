// gpu_check [FLAGS] [agreement] [memory] [group] [speed]. See docs/cluster.md.

#include <algorithm>
#include <array>
#include <cstdio>
#include <string>
#include <vector>

#include "absl/flags/flag.h"
#include "absl/flags/parse.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/core_budget.h"
#include "base/status.h"
#include "benchmarks/gpu/check.h"
#include "games/registry.h"
#include "net/backends/torch/torch_network.h"

ABSL_FLAG(std::string, device, "cuda", "cpu, cuda or cuda:N");
ABSL_FLAG(std::string, precision, "float16", "of recorded inference");
ABSL_FLAG(std::string, game, "go9", "for all but agreement");
ABSL_FLAG(int, blocks, 10, "the depth of their network");
ABSL_FLAG(int, channels, 128, "its width");
ABSL_FLAG(int, batch, 512, "positions in a training step");
ABSL_FLAG(int, games, 128, "that each thread plays at once");
ABSL_FLAG(int, threads, spar::AvailableCores(), "that play at once");
ABSL_FLAG(double, seconds, 3, "for each timing, and as much again to warm up");
ABSL_FLAG(int, changes, 1000, "of network, over which memory must be level");

namespace spar::gpu_check {
namespace {

struct Part {
  std::string_view name;
  absl::Status (*run)(const Setup&);
};

constexpr std::array<Part, 4> kParts = {{{"agreement", CheckAgreement},
                                         {"memory", CheckMemory},
                                         {"group", CheckGroup},
                                         {"speed", MeasureSpeed}}};

absl::StatusOr<Setup> SetupFromFlags() {
  // As in the configs for GPUs.
  const int channels = absl::GetFlag(FLAGS_channels);
  const int narrow = channels >= 64 ? 32 : 16;
  Setup setup = {.device = absl::GetFlag(FLAGS_device),
                 .precision = absl::GetFlag(FLAGS_precision),
                 .game = nullptr,
                 .architecture = {.blocks = absl::GetFlag(FLAGS_blocks),
                                  .channels = channels,
                                  .pool_every = channels > narrow ? 2 : 0,
                                  .pool_channels = narrow,
                                  .policy_channels = narrow,
                                  .value_channels = narrow},
                 .batch = absl::GetFlag(FLAGS_batch),
                 .games = absl::GetFlag(FLAGS_games),
                 .threads = absl::GetFlag(FLAGS_threads),
                 .seconds = absl::GetFlag(FLAGS_seconds),
                 .changes = absl::GetFlag(FLAGS_changes)};
  if (setup.batch < 2 ||
      std::min({setup.games, setup.threads, setup.changes}) < 1) {
    return absl::InvalidArgumentError(
        "--batch must be 2 or more, and --games, --threads and --changes 1 or "
        "more");
  }
  SPAR_RETURN_IF_ERROR(net::CheckArchitecture(setup.architecture));
  SPAR_ASSIGN_OR_RETURN(setup.game, MakeGame(absl::GetFlag(FLAGS_game)));
  return setup;
}

absl::Status RunParts(const std::vector<std::string_view>& names) {
  for (const std::string_view name : names) {
    if (std::ranges::count(kParts, name, &Part::name) > 0) continue;
    return absl::InvalidArgumentError(
        absl::StrCat("there is no part '", name,
                     "'; use agreement, memory, group or speed"));
  }
  SPAR_ASSIGN_OR_RETURN(const Setup setup, SetupFromFlags());
  SPAR_ASSIGN_OR_RETURN(const std::optional<net::Gpu> gpu,
                        net::FindGpu(setup.device));
  absl::PrintF("On %s, with inference in %s\n", gpu ? gpu->name : "the CPU",
               setup.precision);
  absl::Status status;
  for (const Part& part : kParts) {
    if (names.empty() || std::ranges::count(names, part.name) > 0)
      status.Update(part.run(setup));
  }
  return status;
}

}  // namespace

net::Model StartingModel(const Setup& setup) {
  Random random(1);
  return net::NewModel(setup.game->name(), setup.game->encoding(),
                       setup.architecture, random);
}

absl::StatusOr<std::shared_ptr<const net::Network>> RecordedNetwork(
    const Setup& setup, const net::Model& model) {
  return net::MakeTorchNetwork(
      model, model.encoding, setup.device,
      model.encoding.has_board() ? setup.precision : "float32",
      net::Execution::kRecorded);
}

}  // namespace spar::gpu_check

int main(int argc, char** argv) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  const std::vector<char*> words = absl::ParseCommandLine(argc, argv);
  const absl::Status status =
      spar::gpu_check::RunParts({words.begin() + 1, words.end()});
  if (status.ok()) return 0;
  absl::FPrintF(stderr, "error: %s\n", status.message());
  const bool bad_input =
      absl::IsInvalidArgument(status) || absl::IsFailedPrecondition(status);
  return bad_input ? 2 : 1;
}
