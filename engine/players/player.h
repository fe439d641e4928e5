#ifndef SPAR_ENGINE_PLAYERS_PLAYER_H_
#define SPAR_ENGINE_PLAYERS_PLAYER_H_

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "engine/players/match_clock.h"
#include "games/game.h"
#include "net/backends/backend.h"

namespace spar::engine {

struct Adjudication {
  float lead = 0;               // The first player's.
  std::vector<Move> dead = {};  // The points of the stones lifted, in order.
  std::vector<int8_t> owners = {};  // As in State::Ownership.
};

// Counts a game that has stopped, for players who do not prove the result by
// playing on. Thread-safe.
class Adjudicator {
 public:
  virtual ~Adjudicator() = default;

  virtual absl::StatusOr<Adjudication> Count(const State& state) const = 0;
};

// Why a player forfeits a game.
enum class ForfeitReason : uint8_t {
  kCrash,    // It exited, or closed a connection.
  kHang,     // It did not reply.
  kTime,     // Its clock ran out.
  kIllegal,  // Its reply was no legal move.
  kRefusal,  // It refused a command, such as a legal move.
  kNoise,    // It wrote without end.
};

// As records and JSON have them.
inline constexpr auto kForfeitReasonNames = std::to_array<std::string_view>(
    {"crash", "hang", "time", "illegal", "refusal", "noise"});

inline std::string_view ForfeitReasonName(ForfeitReason forfeit_reason) {
  return kForfeitReasonNames[static_cast<size_t>(forfeit_reason)];
}

// What a player does with its turn.
struct Decision {
  enum class Kind : uint8_t { kMove, kResign, kForfeit };

  Kind kind = Kind::kMove;
  Move move = 0;           // For kMove. Legal by some usual rules.
  std::string cause = {};  // For kForfeit, as is the reason.
  ForfeitReason forfeit_reason = ForfeitReason::kCrash;
};

// What a player is told before a game.
struct GameTerms {
  uint64_t seed = 0;
  // A position in place of the game's own start. It lasts only for the call.
  const State* set_up = nullptr;
  std::optional<MatchClock> clock = std::nullopt;
  bool adjudicated = false;  // Once it stops, with the dead stones lifted.
};

// A player at work on one board, for one game after another.
class Bot {
 public:
  virtual ~Bot() = default;

  virtual absl::Status Begin(const GameTerms& terms) = 0;
  // Begins a game from the game's own start, with no clock.
  absl::Status NewGame(uint64_t seed) { return Begin({.seed = seed}); }

  // In a game with a clock, as each of its turns begins: the most that the move
  // may take.
  virtual void SetTimeLeft(absl::Duration /*left*/) {}

  // Hears of every move, its own included, before it is played on `state`.
  virtual void Observe(const State& state, Move move) = 0;

  // Works on the move to play. If it has no decision yet, have its group submit
  // and collect, and ask again.
  virtual absl::StatusOr<std::optional<Decision>> Think(const State& state) = 0;

  // In an adjudicated game that has stopped: the stones that it takes to be
  // dead, as in Adjudication, unless it leaves that to the adjudicator.
  virtual std::optional<std::vector<Move>> DeadStones(const State& /*state*/) {
    return std::nullopt;
  }
  // The game goes on from `state`, for each side to capture what it calls dead.
  virtual void Dispute(const State& /*state*/) {}
};

// A player's bots on one thread, which share their batches of evaluations.
class BotGroup {
 public:
  virtual ~BotGroup() = default;

  // The bot must not outlive the group.
  virtual std::unique_ptr<Bot> NewBot() = 0;

  // Starts to evaluate what the bots have queued, and waits for that.
  virtual absl::Status Submit() { return absl::OkStatus(); }
  virtual absl::Status Collect() { return absl::OkStatus(); }
};

// A way of playing one game. Immutable, and so thread-safe.
class Player {
 public:
  virtual ~Player() = default;

  virtual std::string name() const = 0;

  // Whether each of its games needs a core to itself, as it does for an outside
  // program or against a clock.
  virtual bool needs_own_core() const { return false; }

  // Whether it can have only one bot at a time.
  virtual bool single_bot() const { return false; }

  // Whether it may pass with dead stones on the board, and expect them to be
  // lifted. Outside programs do.
  virtual bool needs_adjudicator() const { return false; }
  // A judge for the games of those that do, if it can be one.
  virtual std::unique_ptr<Adjudicator> NewAdjudicator() const {
    return nullptr;
  }

  // A network that can tell how lucky a roll is, if it has one.
  virtual const net::Network* luck_judge() const { return nullptr; }

  // After a stop request, a bot that is waiting gives up with kCancelled.
  virtual std::unique_ptr<BotGroup> NewBotGroup(std::stop_token stop) const = 0;
};

// A player whose bots share nothing.
class UnbatchedPlayer : public Player {
 public:
  using BotMaker = std::function<std::unique_ptr<Bot>(const std::stop_token&)>;

  UnbatchedPlayer(std::string name, BotMaker new_bot)
      : name_(std::move(name)), new_bot_(std::move(new_bot)) {}

  std::string name() const final { return name_; }
  std::unique_ptr<BotGroup> NewBotGroup(std::stop_token stop) const final {
    auto group = std::make_unique<Group>();
    group->new_bot = std::bind_front(new_bot_, std::move(stop));
    return group;
  }

 private:
  struct Group final : BotGroup {
    std::unique_ptr<Bot> NewBot() override { return new_bot(); }

    std::function<std::unique_ptr<Bot>()> new_bot;
  };

  std::string name_;
  BotMaker new_bot_;
};

}  // namespace spar::engine

#endif  // SPAR_ENGINE_PLAYERS_PLAYER_H_
