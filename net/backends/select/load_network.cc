#include "net/backends/select/load_network.h"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "hwy/timer.h"
#include "net/backends/select/candidates.h"
#include "net/backends/select/probing.h"
#include "net/backends/select/ranking_cache.h"

namespace spar::net {
namespace {

using Tier = Candidate::Tier;

// All that the order of `names` depends on.
std::string RankingKey(const NetworkMaker& maker, const Ranking& names) {
  const Architecture& size = maker.model().architecture;
  return absl::StrCat(
      ProcessorName(), "; instructions ", InstructionLevel(), "; network ",
      absl::StrJoin(
          {size.blocks, size.channels, size.pool_every, size.pool_channels,
           size.policy_channels, size.value_channels, size.value_hidden},
          " "),
      "; board ", maker.board().height, "x", maker.board().width, "; ",
      absl::StrJoin(names, ", "));
}

// Of the thread that waits for the candidate, in batches of that size.
absl::StatusOr<double> PositionsPerSecond(NetworkMaker& maker,
                                          const Candidate& candidate,
                                          const Probes& probes) {
  SPAR_ASSIGN_OR_RETURN(const auto network, maker.Make(candidate));
  SPAR_ASSIGN_OR_RETURN(const double seconds,
                        SecondsPerBatch(*network, maker.board(), probes));
  return probes.count / seconds;
}

// A candidate that fails goes last.
void SortBySpeed(NetworkMaker& maker, std::vector<Candidate>& candidates) {
  if (candidates.size() < 2) return;
  Ranking names;
  for (const Candidate& candidate : candidates)
    names.push_back(candidate.name());
  const std::string key = RankingKey(maker, names);
  RankingCache& cache = RankingCache::OfUser();

  if (std::optional<Ranking> known = cache.Find(key, names)) {
    names = *std::move(known);
  } else {
    std::map<std::string, double> speeds;
    for (const Candidate& candidate : candidates) {
      speeds[candidate.name()] =
          PositionsPerSecond(maker, candidate, maker.probes()).value_or(0);
    }
    std::ranges::sort(names, std::greater(),
                      [&](const std::string& name) { return speeds[name]; });
    cache.Store(key, names);
  }
  std::ranges::sort(candidates, {}, [&](const Candidate& candidate) {
    return std::ranges::find(names, candidate.name());
  });
}

// All the threads' positions make one batch on the GPU, while on the CPU each
// thread evaluates its own.
absl::StatusOr<bool> CpuIsFaster(NetworkMaker& maker, const Workload& workload,
                                 const Candidate& on_gpu,
                                 const std::vector<Candidate>& on_cpu) {
  constexpr int kLargestBatch = 1024;
  // In use, the GPU has two batches under way, and the cores also search.
  constexpr double kGpuAllowance = 2;
  // No backend on a CPU is so many times as fast as the first, and a large
  // network takes long to time there.
  constexpr double kOutOfReach = 8;
  const int batch = std::min(workload.threads * workload.batch, kLargestBatch);
  const absl::StatusOr<double> gpu_speed = PositionsPerSecond(
      maker, on_gpu, ProbesFor(maker.model(), maker.board(), batch));
  if (IsGpuFailure(gpu_speed.status())) return gpu_speed.status();
  if (!gpu_speed.ok()) return false;  // Its other precisions are tried next.
  for (const Candidate& candidate : on_cpu) {
    if (candidate.tier != on_cpu.front().tier) continue;
    const double speed =
        workload.threads *
        PositionsPerSecond(maker, candidate, maker.probes()).value_or(0);
    if (speed > kGpuAllowance * *gpu_speed) return true;
    if (speed * kOutOfReach < *gpu_speed) break;
  }
  return false;
}

// The candidates of the faster device, if the options leave a choice.
absl::StatusOr<std::vector<Candidate>> OnFasterDevice(
    NetworkMaker& maker, const BackendOptions& options) {
  const NetworkKind kind = KindOf(maker.model());
  SPAR_ASSIGN_OR_RETURN(std::vector<Candidate> first,
                        Candidates(options, kind));
  if (options.device != "auto" || first.front().device == "cpu") return first;
  auto on_cpu = Candidates({"cpu", options.backend, options.precision}, kind);
  if (!on_cpu.ok()) return first;

  SPAR_ASSIGN_OR_RETURN(const std::optional<Gpu> gpu, GpuFor(options.device));
  const auto& [threads, batch] = options.workload;
  const Ranking names = {
      absl::StrCat(gpu->name, " ", first.front().name(), ", batches of ",
                   batch),
      absl::StrCat(on_cpu->front().name(), " on ", threads, " threads")};
  const std::string key = RankingKey(maker, names);
  // Not kept on disk, as other work may have slowed the GPU down.
  static absl::NoDestructor<RankingCache> cache(Path{});
  std::optional<Ranking> ranking = cache->Find(key, names);
  if (!ranking) {
    SPAR_ASSIGN_OR_RETURN(
        const bool cpu_first,
        CpuIsFaster(maker, options.workload, first.front(), *on_cpu));
    ranking = cpu_first ? Ranking{names[1], names[0]} : names;
    cache->Store(key, *ranking);
  }
  if (*ranking == names) return first;
  const Architecture& size = maker.model().architecture;
  options.notify(absl::StrCat("the ", size.blocks, "x", size.channels,
                              " network is evaluated on the CPU, where it is "
                              "faster than on ",
                              gpu->name));
  return on_cpu;
}

absl::StatusOr<std::shared_ptr<const Network>> MakeAccurate(
    NetworkMaker& maker, const Candidate& candidate) {
  SPAR_ASSIGN_OR_RETURN(auto network, maker.Make(candidate));
  if (candidate.precision == "float32") return network;
  SPAR_ASSIGN_OR_RETURN(const Errors errors, maker.ErrorsOf(*network));
  if (errors.Tolerable()) return network;
  return absl::OutOfRangeError(
      absl::StrCat(network->Describe(), " is too rough for this network"));
}

}  // namespace

std::string ProcessorName() {
  std::array<char, 100> name{};
  if (!hwy::platform::GetCpuString(name.data())) return "unknown processor";
  return std::string(absl::StripAsciiWhitespace(name.data()));
}

absl::StatusOr<std::shared_ptr<const Network>> LoadNetwork(
    const Model& model, const Encoding& board, const BackendOptions& options) {
  SPAR_ASSIGN_OR_RETURN(NetworkMaker maker, NetworkMaker::Create(model, board));
  SPAR_ASSIGN_OR_RETURN(const std::vector<Candidate> all,
                        OnFasterDevice(maker, options));
  absl::Status failure;
  for (const Tier tier : {Tier::kTuned, Tier::kPlain, Tier::kUnsuited}) {
    std::vector<Candidate> rivals = all;
    std::erase_if(rivals, [&](const Candidate& c) { return c.tier != tier; });
    SortBySpeed(maker, rivals);
    for (const Candidate& candidate : rivals) {
      // A precision that the user names is used whatever its error.
      auto network = options.precision == "auto"
                         ? MakeAccurate(maker, candidate)
                         : maker.Make(candidate);
      if (network.ok() && !failure.ok()) {
        options.notify(absl::StrCat(failure.message(), "; using the slower ",
                                    (*network)->Describe()));
      }
      if (network.ok() || IsGpuFailure(network.status())) return network;
      failure.Update(network.status());
    }
  }
  return failure;
}

}  // namespace spar::net
