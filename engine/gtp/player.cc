#include "engine/gtp/player.h"

#include <cstdint>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/clock.h"
#include "base/status.h"
#include "engine/gtp/go_game.h"
#include "engine/gtp/go_rule_sets.h"
#include "engine/players/outside_player.h"
#include "engine/process/child_process.h"
#include "games/go/notation.h"
#include "games/go/position.h"
#include "games/go/rules.h"
#include "games/go/scoring/count.h"

namespace spar::engine {
namespace {

constexpr size_t kMaxReplyBytes = 1 << 20;

// We send no ids, so the mark stands alone, unlike that of a banner's "=====".
bool StartsReply(std::string_view line) {
  return (line.starts_with('=') || line.starts_with('?')) &&
         (line.size() == 1 || line[1] != line[0]);
}

}  // namespace

absl::StatusOr<std::unique_ptr<GtpClient>> GtpClient::Start(
    std::span<const std::string> words, absl::Duration timeout,
    std::stop_token stop) {
  SPAR_ASSIGN_OR_RETURN(auto process, ChildProcess::Start(words));
  return std::unique_ptr<GtpClient>(
      new GtpClient(std::move(process), timeout, std::move(stop)));
}

GtpClient::~GtpClient() { process_->WriteLine("quit").IgnoreError(); }

absl::StatusOr<std::string> GtpClient::Ask(
    std::string_view command, std::optional<absl::Duration> timeout) {
  const absl::Duration limit = timeout.value_or(timeout_);
  const absl::StatusOr<std::string> reply = Exchange(command, limit);
  if (!reply.ok()) return NoAnswer(*process_, command, limit, reply.status());
  const std::string_view text =
      absl::StripAsciiWhitespace(std::string_view(*reply).substr(1));
  if (reply->starts_with('=')) return std::string(text);
  return Refusal(command, text);
}

absl::StatusOr<bool> GtpClient::Offer(std::string_view command) {
  absl::Status status = Ask(command).status();
  if (status.ok() || IsRefusal(status)) return status.ok();
  return status;
}

absl::StatusOr<std::string> GtpClient::Exchange(std::string_view command,
                                                absl::Duration timeout) {
  SPAR_RETURN_IF_ERROR(process_->WriteLine(command));
  const absl::Time deadline = SteadyNow() + timeout;
  std::string reply;
  while (!StartsReply(reply)) {
    SPAR_ASSIGN_OR_RETURN(reply, process_->ReadLine(deadline, stop_));
  }
  while (reply.size() <= kMaxReplyBytes) {
    SPAR_ASSIGN_OR_RETURN(const std::string line,
                          process_->ReadLine(deadline, stop_));
    if (line.empty()) {
      has_replied_ = true;
      return reply;
    }
    // What seemed to begin the first reply was a banner, such as "? for help".
    if (!has_replied_ && StartsReply(line)) {
      reply = line;
    } else {
      absl::StrAppend(&reply, "\n", line);
    }
  }
  return absl::OutOfRangeError("it wrote a reply of over 1 MiB");
}

namespace {

std::string_view GtpColour(go::Colour colour) {
  return colour == go::Colour::kBlack ? "B" : "W";
}

class GtpEngine : public OutsideEngine {
 public:
  GtpEngine(std::unique_ptr<GtpClient> client, const go::Rules& rules)
      : client_(std::move(client)), rules_(rules) {}

  absl::Status Begin(const GameTerms& terms) override {
    game_ = GoGame::Start(rules_);
    if (terms.set_up != nullptr)
      game_.set_up =
          go::SetUpOf(static_cast<const go::Position&>(*terms.set_up));
    plays_told_ = 0;
    disputed_ = false;
    SPAR_RETURN_IF_ERROR(Tell(absl::StrCat("boardsize ", rules_.size)));
    SPAR_RETURN_IF_ERROR(Tell("clear_board"));
    SPAR_RETURN_IF_ERROR(TellRules());
    SPAR_RETURN_IF_ERROR(PutDown(game_.set_up));
    return terms.clock ? SetClock(*terms.clock) : absl::OkStatus();
  }

  void Observe(const State& state, Move move) override {
    game_.Add(static_cast<const go::Position&>(state).mover(), move);
  }

  absl::StatusOr<Decision> Decide(
      const State& state, std::optional<absl::Duration> time_left) override {
    game_.mover = static_cast<const go::Position&>(state).mover();
    SPAR_RETURN_IF_ERROR(CatchUp());
    if (time_left) SPAR_RETURN_IF_ERROR(TellTime(*time_left));
    SPAR_ASSIGN_OR_RETURN(const std::string lines, AskForMove(time_left));
    const std::string_view reply = absl::StripAsciiWhitespace(
        std::string_view(lines).substr(0, lines.find('\n')));
    if (absl::EqualsIgnoreCase(reply, "resign"))
      return Decision{.kind = Decision::Kind::kResign};
    ++plays_told_;
    return MoveOfReply(reply, [&](std::string_view text) {
      const absl::StatusOr<Move> move = go::ParseVertex(rules_, text);
      return move.ok() && game_.SomeRulesAllow(*move) ? move
                                                      : state.ParseMove(text);
    });
  }

  // An engine that lists anything but stones has no opinion.
  absl::StatusOr<std::optional<std::vector<Move>>> DeadStones(
      const State& state) override {
    const auto& position = static_cast<const go::Position&>(state);
    SPAR_RETURN_IF_ERROR(CatchUp());
    const absl::StatusOr<std::string> list =
        client_->Ask("final_status_list dead");
    if (IsRefusal(list.status())) return std::nullopt;
    SPAR_RETURN_IF_ERROR(list.status());
    std::vector<Move> points;
    for (const std::string_view word :
         absl::StrSplit(*list, absl::ByAsciiWhitespace(), absl::SkipEmpty())) {
      const Move point = go::ParseVertex(rules_, word).value_or(rules_.pass());
      if (point == rules_.pass() || !position.StoneAt(point))
        return std::nullopt;
      points.push_back(point);
    }
    return go::ChainsAt(position, points);
  }

  void Dispute() override { disputed_ = true; }

 private:
  absl::Status Tell(std::string_view command) {
    return client_->Ask(command).status();
  }

  // The komi is less by the points that KGS's rules give for a handicap.
  absl::Status TellRules() {
    float komi = rules_.komi;
    SPAR_ASSIGN_OR_RETURN(
        bool taken, client_->Offer("kata-set-rules " + FormatRuleSet(game_)));
    if (!taken) {
      const std::string_view name = NearestKgsRules(rules_);
      SPAR_ASSIGN_OR_RETURN(taken,
                            client_->Offer(absl::StrCat("kgs-rules ", name)));
      GoGame on_kgs = *WithRuleSet(game_, name);
      if (game_.set_up.black.empty())
        on_kgs.set_up.black.resize(rules_.handicap);
      if (taken) komi -= on_kgs.CountingRules().komi - rules_.komi;
    }
    return Tell(absl::StrCat("komi ", komi));
  }

  std::string PlayCommand(go::Colour colour, Move move) const {
    return absl::StrCat("play ", GtpColour(colour), " ",
                        go::FormatVertex(rules_, move));
  }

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
      SPAR_RETURN_IF_ERROR(Tell(PlayCommand(go::Colour::kBlack, point)));
    for (const Move point : stones.white)
      SPAR_RETURN_IF_ERROR(Tell(PlayCommand(go::Colour::kWhite, point)));
    return absl::OkStatus();
  }

  absl::StatusOr<std::string> AskForMove(std::optional<absl::Duration> time) {
    const std::string_view colour = GtpColour(game_.mover);
    if (disputed_) {
      absl::StatusOr<std::string> reply =
          client_->Ask(absl::StrCat("kgs-genmove_cleanup ", colour), time);
      if (!IsRefusal(reply.status())) return reply;
    }
    return client_->Ask(absl::StrCat("genmove ", colour), time);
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

  absl::Status TellTime(absl::Duration left) {
    const absl::Duration unit =
        takes_fractions_ ? absl::Milliseconds(1) : absl::Seconds(1);
    const double seconds = absl::ToDoubleSeconds(absl::Floor(left, unit));
    return client_
        ->Offer(absl::StrCat("time_left ", GtpColour(game_.mover), " ", seconds,
                             " 0"))
        .status();
  }

  absl::Status CatchUp() {
    for (; plays_told_ < game_.plays.size(); ++plays_told_) {
      const auto [colour, move] = game_.plays[plays_told_];
      absl::Status status = Tell(PlayCommand(colour, move));
      if (status.ok()) continue;
      GoGame before = game_;
      before.plays.resize(plays_told_);
      before.mover = colour;
      if (!IsRefusal(status) || before.AllRulesAllow(move)) return status;
      SPAR_RETURN_IF_ERROR(ShowMove(before, move));
    }
    return absl::OkStatus();
  }

  // For an engine whose rules bar the move. A board that is set up afresh has
  // no position to repeat, and after a suicide there is no ko to keep.
  absl::Status ShowMove(GoGame game, Move move) {
    const auto set_up = [&] {
      SPAR_RETURN_IF_ERROR(Tell("clear_board"));
      return PutDown(go::SetUpOf(*game.Resumed()));
    };
    SPAR_RETURN_IF_ERROR(set_up());
    SPAR_ASSIGN_OR_RETURN(const bool taken,
                          client_->Offer(PlayCommand(game.mover, move)));
    if (taken) return absl::OkStatus();
    game.Add(game.mover, move);
    return set_up();
  }

  std::unique_ptr<GtpClient> client_;
  go::Rules rules_;
  GoGame game_;
  size_t plays_told_ = 0;  // Or made by the engine itself.
  bool disputed_ = false;
  bool takes_fractions_ = false;  // Of a second.
};

}  // namespace

absl::StatusOr<std::unique_ptr<Player>> NewGtpPlayer(const std::string& name,
                                                     const Game& game,
                                                     std::string_view command,
                                                     absl::Duration timeout) {
  if (game.family() != "go")
    return BadInput("a GTP engine plays Go, not ", game.name());
  SPAR_ASSIGN_OR_RETURN(const go::Rules rules, go::ParseRules(game.name()));
  SPAR_ASSIGN_OR_RETURN(const auto words, SplitCommand(command));
  return NewOutsidePlayer(
      name,
      [=](const std::stop_token& stop)
          -> absl::StatusOr<std::unique_ptr<OutsideEngine>> {
        SPAR_ASSIGN_OR_RETURN(auto client,
                              GtpClient::Start(words, timeout, stop));
        return std::make_unique<GtpEngine>(std::move(client), rules);
      });
}

}  // namespace spar::engine
