#include "engine/dxp/player.h"

#include <optional>
#include <stop_token>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/clock.h"
#include "base/status.h"
#include "engine/dxp/message.h"
#include "engine/hub/level.h"
#include "engine/players/outside_player.h"
#include "engine/process/tcp.h"
#include "games/draughts/draughts.h"
#include "games/draughts/position.h"

namespace spar::engine {
namespace {

// DXP cannot make a program play an opening, so its game begins on the
// program's first turn, from the board as it then stands. Only the side to move
// may end a game, so a move of ours is sent only once it needs an answer.
class DxpEngine : public OutsideEngine {
 public:
  DxpEngine(Socket socket, absl::Duration move_time, absl::Duration timeout,
            std::stop_token stop)
      : peer_(std::move(socket), '\0'),
        move_time_(move_time),
        timeout_(timeout),
        stop_(std::move(stop)) {}
  ~DxpEngine() override {
    if (playing_)
      peer_.WriteLine(DxpGameEnd(ending_, /*last_game=*/true)).IgnoreError();
  }

  absl::Status Begin(const GameTerms& terms) override {
    clock_ = terms.clock;
    if (!std::exchange(playing_, false)) return absl::OkStatus();
    return Ask(DxpGameEnd(ending_, /*last_game=*/false), "E", timeout_)
        .status();
  }

  void Observe(const State& state, Move move) override {
    last_move_ = move;
    draughts::Position after = static_cast<const draughts::Position&>(state);
    after.Play(move);
    if (after.turn() != Turn::kOver) {
      ending_ = DxpEnding::kUnknown;
    } else if (after.Result().chances[draughts::kDraw] == 1) {
      ending_ = DxpEnding::kDraw;
    } else {
      ending_ = state.turn() == its_side_ ? DxpEnding::kLoss : DxpEnding::kWin;
    }
  }

  absl::StatusOr<Decision> Decide(
      const State& state, std::optional<absl::Duration> time_left) override {
    const draughts::Board& board =
        static_cast<const draughts::Position&>(state).board();
    its_side_ = state.turn();
    std::string reply;
    if (playing_) {
      SPAR_ASSIGN_OR_RETURN(reply, Play(DxpMove(last_move_), time_left));
    }
    // It may have ended the game by its own rules, or for having made the moves
    // that its time was for. Ours decide, so it is asked to play on.
    if (!playing_ && !IsResignation(reply)) {
      SPAR_ASSIGN_OR_RETURN(reply, RequestGame(board, time_left));
    }
    if (IsResignation(reply)) return Decision{.kind = Decision::Kind::kResign};
    if (!playing_) return Refusal("GAMEREQ", "it ended the game at once");
    return MoveOfReply(reply, [&](std::string_view text) {
      return ParseDxpMove(board, text);
    });
  }

 private:
  static bool IsResignation(std::string_view reply) {
    return reply.starts_with("E1");
  }

  absl::StatusOr<std::string> RequestGame(
      const draughts::Board& board, std::optional<absl::Duration> time_left) {
    constexpr int kMovesToGo = 100;
    time_ = DxpTime::For(
        time_left ? (*time_left / kMovesToGo) + clock_->increment : move_time_);
    SPAR_ASSIGN_OR_RETURN(const std::string answer,
                          Ask(DxpGameRequest(board, time_), "A", timeout_));
    if (!answer.ends_with('0')) return Refusal("GAMEREQ", answer);
    playing_ = true;
    return Play("", time_left);
  }

  // Returns its MOVE or its GAMEEND.
  absl::StatusOr<std::string> Play(std::string_view message,
                                   std::optional<absl::Duration> time_left) {
    SPAR_ASSIGN_OR_RETURN(
        std::string reply,
        Ask(message, "ME",
            time_left.value_or(timeout_ + absl::Minutes(time_.minutes))));
    if (reply.starts_with('E')) {
      playing_ = false;
      SPAR_RETURN_IF_ERROR(peer_.WriteLine(
          DxpGameEnd(DxpEnding::kUnknown, /*last_game=*/false)));
    }
    return reply;
  }

  // Sends the message, if there is one, and waits for one of these `kinds`.
  // Others, such as chat, are skipped, and a request to take back is declined.
  absl::StatusOr<std::string> Ask(std::string_view message,
                                  std::string_view kinds,
                                  absl::Duration timeout) {
    if (!message.empty()) SPAR_RETURN_IF_ERROR(peer_.WriteLine(message));
    const absl::Time deadline = SteadyNow() + timeout;
    while (SteadyNow() <= deadline && !stop_.stop_requested()) {
      SPAR_ASSIGN_OR_RETURN(std::string reply, peer_.ReadLine(deadline, stop_));
      if (reply.find_first_of(kinds) == 0) return reply;
      if (reply.starts_with('B')) SPAR_RETURN_IF_ERROR(peer_.WriteLine("K1"));
    }
    if (stop_.stop_requested()) return absl::CancelledError("it was stopped");
    return absl::DeadlineExceededError("it did not answer in time");
  }

  LineSocket peer_;
  absl::Duration move_time_;
  absl::Duration timeout_;
  std::stop_token stop_;
  std::optional<MatchClock> clock_;
  DxpTime time_;
  bool playing_ = false;  // As the program sees it.
  Turn its_side_ = Turn::kOver;
  Move last_move_ = 0;
  DxpEnding ending_ = DxpEnding::kUnknown;
};

// Zero for an empty level, which comes only with a clock.
absl::StatusOr<absl::Duration> MoveTimeOf(std::string_view level) {
  if (level.empty()) return absl::ZeroDuration();
  SPAR_ASSIGN_OR_RETURN(const HubMessage command,
                        ParseHubMessage(absl::StrCat("level ", level)));
  SPAR_ASSIGN_OR_RETURN(const HubLevel limits, ParseHubLevel(command));
  if (limits.move_time) return *limits.move_time;
  return BadInput(
      "DXP can limit only time; give --clock, or a move-time in "
      "--hub-level");
}

}  // namespace

absl::StatusOr<std::unique_ptr<Player>> NewDxpPlayer(const PlayerSetup& setup) {
  if (draughts::RulesOf(setup.game) != &draughts::kInternational)
    return BadInput("DXP is for international, not ", setup.game.name());
  if (!HostPort::Parse(setup.spec.source))
    return BadInput("write dxp:HOST:PORT, such as dxp:127.0.0.1:27531");
  SPAR_ASSIGN_OR_RETURN(const absl::Duration move_time,
                        MoveTimeOf(setup.level));
  return NewOutsidePlayer(
      setup.name,
      [address = setup.spec.source, move_time,
       timeout = setup.timeout](const std::stop_token& stop)
          -> absl::StatusOr<std::unique_ptr<OutsideEngine>> {
        SPAR_ASSIGN_OR_RETURN(Socket socket, Socket::Connect(address));
        return std::make_unique<DxpEngine>(std::move(socket), move_time,
                                           timeout, stop);
      },
      Engines::kOnlyOne);
}

}  // namespace spar::engine
