#include "engine/gtp_player.h"

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "engine/command_words.h"
#include "engine/gtp_client.h"
#include "engine/outside_player.h"
#include "games/go/count.h"
#include "games/go/notation.h"
#include "games/go/position.h"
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

  absl::Status Begin(const GameTerms& terms) override {
    own_move_is_next_ = false;
    untold_ = {absl::StrCat("boardsize ", rules_.size), "clear_board",
               absl::StrCat("komi ", rules_.komi)};
    SPAR_RETURN_IF_ERROR(CatchUp());
    SPAR_RETURN_IF_ERROR(PutDown(
        terms.set_up != nullptr
            ? go::SetUpOf(static_cast<const go::Position&>(*terms.set_up))
            : go::SetUpOf(*go::Position::Start(rules_))));
    return terms.clock ? SetClock(*terms.clock) : absl::OkStatus();
  }

  void Observe(const State& state, Move move) override {
    if (std::exchange(own_move_is_next_, false)) return;
    untold_.push_back(
        absl::StrCat("play ", MoverOf(state), " ", state.FormatMove(move)));
  }

  absl::StatusOr<Decision> Decide(
      const State& state, std::optional<absl::Duration> time_left) override {
    SPAR_RETURN_IF_ERROR(CatchUp());
    if (time_left) SPAR_RETURN_IF_ERROR(TellTime(state, *time_left));
    SPAR_ASSIGN_OR_RETURN(
        const std::string lines,
        client_->Ask(absl::StrCat("genmove ", MoverOf(state)), time_left));
    const std::string_view reply = absl::StripAsciiWhitespace(
        std::string_view(lines).substr(0, lines.find('\n')));
    if (absl::EqualsIgnoreCase(reply, "resign"))
      return Decision{.kind = Decision::Kind::kResign};
    own_move_is_next_ = true;
    return MoveOfReply(
        reply, [&](std::string_view text) { return state.ParseMove(text); });
  }

 private:
  // As a handicap if it is one and the engine takes it, and else as moves.
  absl::Status PutDown(const go::SetUp& stones) {
    if (stones.black.size() >= 2 && stones.white.empty() &&
        stones.mover == go::Colour::kWhite) {
      std::string command = "set_free_handicap";
      for (const Move point : stones.black)
        absl::StrAppend(&command, " ", go::FormatVertex(rules_, point));
      SPAR_ASSIGN_OR_RETURN(const bool taken, client_->Offer(command));
      if (taken) return absl::OkStatus();
    }
    for (const Move point : stones.black)
      untold_.push_back("play B " + go::FormatVertex(rules_, point));
    for (const Move point : stones.white)
      untold_.push_back("play W " + go::FormatVertex(rules_, point));
    return CatchUp();
  }

  // GTP has only whole seconds, and no increment. KataGo's extension has both.
  absl::Status SetClock(const MatchClock& clock) {
    SPAR_ASSIGN_OR_RETURN(
        takes_fractions_,
        client_->Offer(absl::StrCat("kata-time_settings fischer ",
                                    absl::ToDoubleSeconds(clock.main), " ",
                                    absl::ToDoubleSeconds(clock.increment))));
    if (takes_fractions_) return absl::OkStatus();
    const int64_t seconds =
        absl::ToInt64Seconds(absl::Ceil(clock.main, absl::Seconds(1)));
    return client_->Offer(absl::StrCat("time_settings ", seconds, " 0 0"))
        .status();
  }

  absl::Status TellTime(const State& state, absl::Duration left) {
    const absl::Duration unit =
        takes_fractions_ ? absl::Milliseconds(1) : absl::Seconds(1);
    const double seconds = absl::ToDoubleSeconds(absl::Floor(left, unit));
    return client_
        ->Offer(absl::StrCat("time_left ", MoverOf(state), " ", seconds, " 0"))
        .status();
  }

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
  bool takes_fractions_ = false;  // Of a second.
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
