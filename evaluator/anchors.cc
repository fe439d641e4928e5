#include "evaluator/anchors.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "engine/alpha_beta_player.h"
#include "engine/player_spec.h"
#include "engine/random_player.h"
#include "proto/anchor_name.h"

namespace spar {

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

std::vector<std::string> Anchors::Names() const {
  std::vector<std::string> names = {"random"};
  if (Find("alphabeta").ok()) names.emplace_back("alphabeta");
  for (const auto& [name, anchor] : own_) names.push_back(name);
  return names;
}

absl::StatusOr<Anchor> Anchors::Find(const std::string& name) const {
  if (const auto own = own_.find(name); own != own_.end()) return own->second;
  if (!IsBuiltInAnchor(name)) {
    return absl::PermissionDeniedError(
        "this evaluator's command line has no --anchor of that name");
  }
  if (name == "random") return Anchor{NewRandomPlayer(*game_)};
  SPAR_ASSIGN_OR_RETURN(const PlayerSpec spec, ParsePlayerSpec(name));
  SPAR_ASSIGN_OR_RETURN(auto player,
                        NewAlphaBetaPlayer(name, *game_, spec.depth));
  return Anchor{std::move(player)};
}

}  // namespace spar
