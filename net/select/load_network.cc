#include "net/select/load_network.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "hwy/timer.h"
#include "net/select/candidates.h"
#include "net/select/probing.h"
#include "net/select/ranking_cache.h"

namespace spar {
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

absl::StatusOr<double> Time(NetworkMaker& maker, const Candidate& candidate) {
  SPAR_ASSIGN_OR_RETURN(const auto network, maker.Make(candidate));
  return SecondsPerBatch(*network, maker.board(), maker.probes());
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
    std::map<std::string, double> seconds;
    for (const Candidate& candidate : candidates)
      seconds[candidate.name()] = Time(maker, candidate).value_or(HUGE_VAL);
    std::ranges::sort(names, {},
                      [&](const std::string& name) { return seconds[name]; });
    cache.Store(key, names);
  }
  std::ranges::sort(candidates, {}, [&](const Candidate& candidate) {
    return std::ranges::find(names, candidate.name());
  });
}

absl::StatusOr<std::shared_ptr<const Network>> MakeAccurate(
    NetworkMaker& maker, const Candidate& candidate) {
  SPAR_ASSIGN_OR_RETURN(auto network, maker.Make(candidate));
  if (candidate.precision == "float32") return network;
  SPAR_ASSIGN_OR_RETURN(const Errors errors, maker.ErrorsOf(*network));
  if (errors.Tolerable()) return network;
  return absl::OutOfRangeError(
      absl::StrCat(candidate.name(), " is too rough for this network"));
}

}  // namespace

std::string ProcessorName() {
  std::array<char, 100> name{};
  if (!hwy::platform::GetCpuString(name.data())) return "unknown processor";
  return std::string(absl::StripAsciiWhitespace(name.data()));
}

absl::StatusOr<std::shared_ptr<const Network>> LoadNetwork(
    const Model& model, const Encoding& board, const BackendOptions& options) {
  SPAR_ASSIGN_OR_RETURN(const std::vector<Candidate> all,
                        Candidates(options, KindFor(board)));
  SPAR_ASSIGN_OR_RETURN(NetworkMaker maker, NetworkMaker::Create(model, board));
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
      if (network.ok()) return network;
      failure.Update(network.status());
    }
  }
  return failure;
}

}  // namespace spar
