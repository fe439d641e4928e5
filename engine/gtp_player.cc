#include "engine/gtp_player.h"

#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "engine/command_words.h"
#include "engine/gtp_client.h"
#include "engine/outside_player.h"
#include "games/go/handicap.h"
#include "games/go/notation.h"
#include "games/go/rules.h"

namespace spar {
namespace {

std::string_view MoverOf(const State& state) {
  return state.turn() == Turn::kFirst ? "B" : "W";
}

class GtpEngine : public OutsideEngine {
 public:
  GtpEngine(std::unique_ptr<GtpClient> client, const go::Rules& rules)
      : client_(std::move(client)), rules_(rules) {}

  absl::Status NewGame() override {
    untold_ = {absl::StrCat("boardsize ", rules_.size), "clear_board",
               absl::StrCat("komi ", rules_.komi)};
    if (rules_.handicap > 0 && rules_.placement != go::Placement::kFree) {
      std::string& command = untold_.emplace_back("set_free_handicap");
      for (const Move point : go::HandicapPoints(rules_))
        absl::StrAppend(&command, " ", go::FormatVertex(rules_, point));
    }
    own_move_is_next_ = false;
    return CatchUp();
  }

  void Observe(const State& state, Move move) override {
    if (std::exchange(own_move_is_next_, false)) return;
    untold_.push_back(
        absl::StrCat("play ", MoverOf(state), " ", state.FormatMove(move)));
  }

  absl::StatusOr<Decision> Decide(const State& state) override {
    SPAR_RETURN_IF_ERROR(CatchUp());
    SPAR_ASSIGN_OR_RETURN(
        const std::string reply,
        client_->Ask(absl::StrCat("genmove ", MoverOf(state))));
    if (absl::EqualsIgnoreCase(reply, "resign"))
      return Decision{.kind = Decision::Kind::kResign};
    own_move_is_next_ = true;
    return MoveOfReply(
        reply, [&](std::string_view text) { return state.ParseMove(text); });
  }

 private:
  absl::Status CatchUp() {
    for (const std::string& command : std::exchange(untold_, {})) {
      SPAR_RETURN_IF_ERROR(client_->Ask(command).status());
    }
    return absl::OkStatus();
  }

  std::unique_ptr<GtpClient> client_;
  go::Rules rules_;
  std::vector<std::string> untold_;  // Commands that are still to be sent.
  bool own_move_is_next_ = false;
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
  SPAR_ASSIGN_OR_RETURN(const auto words, SplitCommand(command));
  return NewOutsidePlayer(
      std::move(name),
      [=](const std::stop_token& stop)
          -> absl::StatusOr<std::unique_ptr<OutsideEngine>> {
        SPAR_ASSIGN_OR_RETURN(auto client,
                              GtpClient::Start(words, timeout, stop));
        return std::make_unique<GtpEngine>(std::move(client), rules);
      });
}

}  // namespace spar
