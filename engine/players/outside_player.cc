#include "engine/players/outside_player.h"

#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"

namespace spar::engine {
namespace {

constexpr size_t kQuotedBytes = 200;
constexpr size_t kLongestMove = 80;

class OutsideBot : public Bot {
 public:
  OutsideBot(std::string name, EngineStarter start, std::stop_token stop)
      : name_(std::move(name)),
        start_(std::move(start)),
        stop_(std::move(stop)) {}

  absl::Status Begin(const GameTerms& terms) override {
    time_left_.reset();
    if (engine_ != nullptr && engine_->Begin(terms).ok())
      return absl::OkStatus();
    absl::Status status = Restart(terms);
    if (status.ok() || absl::IsCancelled(status)) return status;
    return absl::FailedPreconditionError(
        absl::StrCat("'", name_, "' will not start: ", status.message()));
  }

  void SetTimeLeft(absl::Duration left) override { time_left_ = left; }

  void Observe(const State& state, Move move) override {
    if (engine_ != nullptr) engine_->Observe(state, move);
  }

  absl::StatusOr<std::optional<Decision>> Think(const State& state) override {
    absl::StatusOr<Decision> decision =
        engine_ != nullptr ? engine_->Decide(state, time_left_) : failure_;
    if (decision.ok() || absl::IsCancelled(decision.status())) return decision;
    engine_.reset();
    return Decision{.kind = Decision::Kind::kForfeit,
                    .cause = std::string(decision.status().message()),
                    .forfeit_reason = ForfeitReasonOf(decision.status())};
  }

  std::optional<std::vector<Move>> DeadStones(const State& state) override {
    auto dead = engine_->DeadStones(state);
    if (dead.ok()) return *std::move(dead);
    failure_ = dead.status();
    engine_.reset();
    return std::nullopt;
  }

  void Dispute(const State& /*state*/) override {
    if (engine_ != nullptr) engine_->Dispute();
  }

 private:
  ForfeitReason ForfeitReasonOf(const absl::Status& failure) const {
    if (absl::IsDeadlineExceeded(failure))
      return time_left_ ? ForfeitReason::kTime : ForfeitReason::kHang;
    if (absl::IsInvalidArgument(failure)) return ForfeitReason::kIllegal;
    if (IsRefusal(failure)) return ForfeitReason::kRefusal;
    return absl::IsOutOfRange(failure) ? ForfeitReason::kNoise
                                       : ForfeitReason::kCrash;
  }

  absl::Status Restart(const GameTerms& terms) {
    engine_.reset();
    SPAR_ASSIGN_OR_RETURN(engine_, start_(stop_));
    return engine_->Begin(terms);
  }

  std::string name_;
  EngineStarter start_;
  std::stop_token stop_;
  std::unique_ptr<OutsideEngine> engine_;
  absl::Status failure_;  // That ended the engine out of its turn.
  std::optional<absl::Duration> time_left_;
};

class OutsidePlayer final : public UnbatchedPlayer {
 public:
  OutsidePlayer(std::string name, BotMaker new_bot, Engines engines)
      : UnbatchedPlayer(std::move(name), std::move(new_bot)),
        engines_(engines) {}

  bool needs_own_core() const override { return true; }
  bool single_bot() const override { return engines_ == Engines::kOnlyOne; }
  bool needs_adjudicator() const override { return true; }

 private:
  Engines engines_;
};

}  // namespace

std::unique_ptr<Player> NewOutsidePlayer(const std::string& name,
                                         EngineStarter start, Engines engines) {
  return std::make_unique<OutsidePlayer>(
      name,
      [name, start = std::move(start)](const std::stop_token& stop) {
        return std::make_unique<OutsideBot>(name, start, stop);
      },
      engines);
}

absl::Status NoAnswer(ChildProcess& process, std::string_view command,
                      absl::Duration timeout, const absl::Status& failure) {
  std::string message = absl::StrCat("at `", command, "` ", failure.message());
  if (absl::IsDeadlineExceeded(failure))
    absl::StrAppend(
        &message, " (",
        absl::FormatDuration(absl::Trunc(timeout, absl::Milliseconds(1))), ")");
  if (const std::string errors = process.LastErrors(); !errors.empty())
    absl::StrAppend(&message, "; its standard error ends: ", errors);
  return absl::Status(failure.code(), message);
}

absl::Status Refusal(std::string_view command, std::string_view reason) {
  return absl::FailedPreconditionError(
      absl::StrCat("it refused `", command,
                   "`: ", absl::CHexEscape(reason.substr(0, kQuotedBytes))));
}

absl::StatusOr<Decision> MoveOfReply(
    std::string_view reply,
    const std::function<absl::StatusOr<Move>(std::string_view)>& parse) {
  const absl::StatusOr<Move> move = parse(reply.substr(0, kLongestMove));
  if (move.ok()) return Decision{.move = *move};
  // Some games escape the text that they quote, so backslashes are left alone.
  std::string message = "it played a bad move: ";
  for (const char letter : move.status().message()) {
    const std::string byte(1, letter);
    message += absl::ascii_isprint(letter) ? byte : absl::CHexEscape(byte);
  }
  return absl::InvalidArgumentError(message);
}

}  // namespace spar::engine
