#include "evaluator/anchors.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/random.h"
#include "base/status.h"
#include "configs/anchor_name.h"
#include "engine/players/player_spec.h"

namespace spar::evaluator {

absl::StatusOr<Anchors> Anchors::Make(const OwnAnchors& own,
                                      std::shared_ptr<const Game> game) {
  Anchors anchors;
  for (const auto& [name, make] : own) {
    absl::StatusOr<Anchor> anchor = make(game);
    if (!anchor.ok()) {
      return absl::Status(
          anchor.status().code(),
          absl::StrCat("--anchor ", name, ": ", anchor.status().message()));
    }
    anchors.own_[name] = *std::move(anchor);
  }
  anchors.game_ = std::move(game);
  return anchors;
}

void Anchors::Announce(rpc::Connection& learner) const {
  std::vector<std::string> names = {"random"};
  if (Find("alphabeta").ok()) names.emplace_back("alphabeta");
  std::vector<uint64_t> players(names.size());
  for (const auto& [name, anchor] : own_) {
    names.push_back(name);
    uint64_t hash = 0;
    for (const unsigned char letter : anchor.identity())
      hash = DeriveSeed(hash, letter);
    players.push_back(std::max<uint64_t>(hash, 1));
  }
  learner.SetAnchors(names, players);
}

absl::StatusOr<Anchor> Anchors::Find(const std::string& name) const {
  if (const auto own = own_.find(name); own != own_.end()) return own->second;
  if (!configs::IsBuiltInAnchor(name)) {
    return absl::PermissionDeniedError(
        "this evaluator's command line has no --anchor of that name");
  }
  SPAR_ASSIGN_OR_RETURN(const engine::PlayerSpec spec,
                        engine::ParsePlayerSpec(name));
  SPAR_ASSIGN_OR_RETURN(auto player, spec.kind->make({name, *game_, spec}));
  return Anchor{std::move(player)};
}

}  // namespace spar::evaluator
