#include "evaluator/fetched_networks.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "engine/players/network_player.h"
#include "net/model/model_file.h"

namespace spar::evaluator {

absl::StatusOr<std::unique_ptr<engine::Player>> FetchedNetworks::PlayerOf(
    const v1::ModelInfo& info, int visits, const std::stop_token& stop) {
  const auto held = std::ranges::find(networks_, info.id(), &Entry::first);
  if (held == networks_.end()) {
    SPAR_RETURN_IF_ERROR(Fetch(info, stop));
  } else {
    networks_.splice(networks_.begin(), networks_, held);
  }
  return engine::NewNetworkPlayer(absl::StrCat("step ", info.steps()),
                                  place_.game, networks_.front().second,
                                  {.visits = visits});
}

absl::Status FetchedNetworks::Fetch(const v1::ModelInfo& info,
                                    const std::stop_token& stop) {
  SPAR_ASSIGN_OR_RETURN(const auto file, place_.learner.FetchModel(info, stop));
  const CoreBudget::Lease core(place_.budget, priority_);
  SPAR_ASSIGN_OR_RETURN(const net::Model model, net::ParseModel(file));
  SPAR_ASSIGN_OR_RETURN(
      auto network,
      net::LoadNetwork(model, place_.game->encoding(), place_.backend));
  place_.learner.SetBackend(network->Describe());
  networks_.emplace_front(info.id(), std::move(network));
  if (std::ssize(networks_) > capacity_) networks_.pop_back();
  return absl::OkStatus();
}

bool FetchedNetworks::asynchronous() const {
  return !networks_.empty() && networks_.front().second->asynchronous();
}

}  // namespace spar::evaluator
