#include "engine/gtp_player.h"

#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "engine/command_words.h"
#include "engine/gtp_client.h"
#include "games/go/rules.h"

namespace spar {
namespace {

struct Program {
  std::string name;
  std::vector<std::string> words;
  absl::Duration timeout;
  go::Rules rules;
};

std::string_view MoverOf(const State& state) {
  return state.turn() == Turn::kFirst ? "B" : "W";
}

class GtpSeat : public Seat {
 public:
  GtpSeat(const Program& program, std::stop_token stop)
      : program_(program), stop_(std::move(stop)) {}

  absl::Status NewGame(uint64_t /*seed*/) override {
    untold_.clear();
    own_move_is_next_ = false;
    if (engine_ != nullptr && ClearBoard().ok()) return absl::OkStatus();
    absl::Status status = Restart();
    if (status.ok() || absl::IsCancelled(status)) return status;
    return absl::FailedPreconditionError(absl::StrCat(
        "'", program_.name, "' will not start: ", status.message()));
  }

  void Observe(const State& state, Move move) override {
    if (std::exchange(own_move_is_next_, false)) return;
    untold_.push_back(
        absl::StrCat("play ", MoverOf(state), " ", state.FormatMove(move)));
  }

  absl::StatusOr<std::optional<Decision>> Think(const State& state) override {
    absl::StatusOr<Decision> decision = AskForMove(state);
    if (decision.ok() || absl::IsCancelled(decision.status())) return decision;
    engine_.reset();
    return Decision{.kind = Decision::Kind::kForfeit,
                    .cause = std::string(decision.status().message())};
  }

 private:
  absl::Status Restart() {
    engine_.reset();
    SPAR_ASSIGN_OR_RETURN(
        engine_, GtpClient::Start(program_.words, program_.timeout, stop_));
    return ClearBoard();
  }

  absl::Status ClearBoard() {
    for (const std::string& command :
         {absl::StrCat("boardsize ", program_.rules.size),
          std::string("clear_board"),
          absl::StrCat("komi ", program_.rules.komi)}) {
      SPAR_RETURN_IF_ERROR(engine_->Ask(command).status());
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Decision> AskForMove(const State& state) {
    for (const std::string& command : std::exchange(untold_, {})) {
      SPAR_RETURN_IF_ERROR(engine_->Ask(command).status());
    }
    SPAR_ASSIGN_OR_RETURN(
        const std::string reply,
        engine_->Ask(absl::StrCat("genmove ", MoverOf(state))));
    if (absl::EqualsIgnoreCase(reply, "resign"))
      return Decision{.kind = Decision::Kind::kResign};

    constexpr size_t kLongestReply = 40;
    const absl::StatusOr<Move> move =
        state.ParseMove(absl::CHexEscape(reply.substr(0, kLongestReply)));
    if (!move.ok()) {
      return absl::InvalidArgumentError(
          absl::StrCat("it played a bad move: ", move.status().message()));
    }
    own_move_is_next_ = true;
    return Decision{.move = *move};
  }

  const Program& program_;
  std::stop_token stop_;
  std::unique_ptr<GtpClient> engine_;
  // The engine hears of others' moves when its turn comes, so that whatever
  // goes wrong does so on its own turn.
  std::vector<std::string> untold_;
  bool own_move_is_next_ = false;
};

class GtpTeam : public Team {
 public:
  GtpTeam(Program program, std::stop_token stop)
      : program_(std::move(program)), stop_(std::move(stop)) {}

  std::unique_ptr<Seat> NewSeat() override {
    return std::make_unique<GtpSeat>(program_, stop_);
  }

 private:
  Program program_;
  std::stop_token stop_;
};

class GtpPlayer : public Player {
 public:
  explicit GtpPlayer(Program program) : program_(std::move(program)) {}

  std::string name() const override { return program_.name; }
  bool needs_own_core() const override { return true; }

  std::unique_ptr<Team> NewTeam(std::stop_token stop) const override {
    return std::make_unique<GtpTeam>(program_, std::move(stop));
  }

 private:
  Program program_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Player>> NewGtpPlayer(std::string name,
                                                     const Game& game,
                                                     std::string_view command,
                                                     absl::Duration timeout) {
  if (game.family() != "go") {
    return absl::InvalidArgumentError(
        absl::StrCat("a GTP engine plays Go, not ", game.name()));
  }
  SPAR_ASSIGN_OR_RETURN(const go::Rules rules, go::ParseRules(game.name()));
  SPAR_ASSIGN_OR_RETURN(std::vector<std::string> words, SplitCommand(command));
  return std::make_unique<GtpPlayer>(
      Program{std::move(name), std::move(words), timeout, rules});
}

}  // namespace spar
