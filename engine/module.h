#ifndef SPAR_ENGINE_MODULE_H_
#define SPAR_ENGINE_MODULE_H_

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/analysis/analysis.h"
#include "engine/players/network_player.h"
#include "engine/players/player_spec.h"

namespace spar::engine {

// Readies one model for any game of its family.
using NetworkLoader =
    std::function<absl::StatusOr<std::shared_ptr<const net::Network>>(
        const Game& game)>;

// An option of `spar engine` that only one protocol has.
struct ServerFlag {
  using Value = std::variant<bool, int, double, std::string>;

  std::string name;  // Such as "--ponder".
  std::string help;
  Value usual;
  std::string placeholder = {};  // For its value in the help, if not its type.
  double least = 0;              // These two bound a number.
  double most = 0;
};

// What an engine is started with.
struct ServerSetup {
  template <typename T>
  const T& flag(const std::string& name) const {
    return std::get<T>(flags.at(name));
  }

  std::shared_ptr<const Game> game;  // That the model was trained on.
  NetworkLoader load = nullptr;
  search::SearchLimits limits = {};
  bool visits_given = false;  // Rather than left at their default.
  int threads = 1;
  uint64_t seed = 0;
  std::map<std::string, ServerFlag::Value> flags = {};  // All of the module's.
  std::function<void(std::string_view)> log = nullptr;
  std::stop_token stop = {};
};

// The network's side of a game against a person. It is told all the moves each
// time, so the person may take any back. Nothing if it resigns.
using Opponent = std::function<absl::StatusOr<std::optional<Move>>(
    const State& state, std::span<const Move> moves)>;

struct OpponentOptions {
  int threads = 1;
  uint64_t seed = 0;
  bool may_resign = false;
};

// Those parts of a game that need a search, and so are not in its GameModule.
// Any may be left out. A game's module is listed in engine/registry.cc.
struct EngineModule {
  std::vector<std::string_view> families = {};  // As in GameModule.
  std::string_view title = {};                  // Such as "Go".

  // Speaks the game's protocol until told to quit. Without it the game has
  // the engine of engine/any_game/.
  absl::Status (*serve)(const ServerSetup&) = nullptr;
  std::vector<ServerFlag> flags = {};

  // Its baselines and outside engines. Every game has networks and "random".
  std::vector<PlayerKind> players = {};

  // Without it a game that has stopped is played on to its end.
  std::unique_ptr<Adjudicator> (*new_adjudicator)(
      std::shared_ptr<const Game>,
      std::shared_ptr<const net::Network>) = nullptr;
  // With it, the count once the groups on these points are lifted, whatever
  // the judge thinks.
  absl::StatusOr<Adjudication> (*count_without)(
      const State&, std::span<const Move> dead) = nullptr;
  // Without it a network in a match plays its search's move.
  MoveReviewer (*new_reviewer)(const std::shared_ptr<const Game>&,
                               const net::Network&) = nullptr;

  // Without it a person plays against ChooseVaried.
  Opponent (*new_opponent)(const Analyst&, const OpponentOptions&) = nullptr;
  // For a game that has its handicap in its rules, and so in its name. Without
  // it `spar play` offers BoardView::Handicaps.
  std::string (*name_with_handicap)(std::string_view name,
                                    int handicap) = nullptr;
};

}  // namespace spar::engine

#endif  // SPAR_ENGINE_MODULE_H_
