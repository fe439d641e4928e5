#ifndef SPAR_EVALUATOR_ANCHORS_H_
#define SPAR_EVALUATOR_ANCHORS_H_

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "engine/players/player.h"
#include "games/game.h"
#include "rpc/connection.h"

namespace spar::evaluator {

struct Anchor {
  std::shared_ptr<const engine::Player> player;
  // Counts its stopped games. Without one they are played to the end.
  std::shared_ptr<const engine::Adjudicator> judge = nullptr;
  // What tells its player from any other, as of now.
  std::function<std::string()> identity = [] { return std::string(); };
};

using AnchorMaker = std::function<absl::StatusOr<Anchor>(
    const std::shared_ptr<const Game>& game)>;
// The anchors that an evaluator's command line defines, by name.
using OwnAnchors = std::map<std::string, AnchorMaker>;

// The anchors that an evaluator can play. The learner's words only ever choose
// among them: they reach no command and no path. Thread-safe.
class Anchors {
 public:
  // Fails if one of its own does not fit the game.
  static absl::StatusOr<Anchors> Make(const OwnAnchors& own,
                                      std::shared_ptr<const Game> game);

  // Tells the learner which they are, and who plays them now.
  void Announce(rpc::Connection& learner) const;

  // One of its own or a built-in baseline. Any other name is refused.
  absl::StatusOr<Anchor> Find(const std::string& name) const;

 private:
  std::shared_ptr<const Game> game_;
  std::map<std::string, Anchor> own_;
};

}  // namespace spar::evaluator

#endif  // SPAR_EVALUATOR_ANCHORS_H_
