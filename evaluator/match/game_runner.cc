#include "evaluator/match/game_runner.h"

#include <algorithm>
#include <optional>

#include "absl/strings/str_format.h"
#include "base/clock.h"
#include "base/status.h"

namespace spar::evaluator {
namespace {

// The streams of random numbers within a pair's seed. Each bot in each game
// has one of its own, from kBots on.
enum Stream : uint8_t { kOpening, kDice, kBots, kStreams = kBots + 4 };

// Games given up within so many moves of the opening are alike even if the
// players vary. To take them for repeats would favour whoever gives up.
constexpr int kEarlyMoves = 20;

}  // namespace

GameRunner::GameRunner(const Game& game, const MatchOptions& options,
                       const Pairing& pairing,
                       std::array<Participant, 2> participants,
                       const Judges& judges)
    : game_(game),
      options_(options),
      pairing_(pairing),
      participants_(std::move(participants)),
      judges_(judges),
      room_for_moves_(game.max_legal_moves()),
      state_(game.Start()),
      dice_(SeedOf(kDice)) {
  report_.transcript.first_player = participants_[IndexOf(Turn::kFirst)].name;
  report_.transcript.second_player = participants_[IndexOf(Turn::kSecond)].name;
  if (options.clock) time_left_.fill(options.clock->main);
}

absl::Status GameRunner::Start() {
  const Opening opening = ChooseOpening();
  engine::GameTerms terms = {.clock = options_.clock,
                             .adjudicated = judges_.count != nullptr};
  if (!opening.start.empty()) {
    SPAR_ASSIGN_OR_RETURN(state_, game_.ParsePosition(opening.start));
    terms.set_up = state_.get();
  }
  report_.transcript.start = opening.start;
  for (int i = 0; i < 2; ++i) {
    terms.seed = SeedOf(kBots + (2 * pairing_.side) + i);
    SPAR_RETURN_IF_ERROR(participants_[i].bot->Begin(terms));
  }
  for (const Move move : opening.moves) Play(move);
  opening_moves_ = std::ssize(opening.moves);
  StartFingerprint();
  return absl::OkStatus();
}

absl::Status GameRunner::Advance() {
  while (!finished()) {
    const Turn turn = state_->turn();
    if (turn == Turn::kChance) {
      SPAR_RETURN_IF_ERROR(PlayRoll());
      continue;
    }
    SPAR_ASSIGN_OR_RETURN(const std::optional<engine::Decision> decision,
                          Ask(IndexOf(turn)));
    if (!decision) return absl::OkStatus();
    Apply(*decision);
    if (judges_.count != nullptr &&
        decision->kind == engine::Decision::Kind::kMove)
      SPAR_RETURN_IF_ERROR(Adjudicate());
  }
  report_.half_points = HalfPoints();
  return absl::OkStatus();
}

bool GameRunner::finished() const {
  return state_->turn() == Turn::kOver || report_.transcript.judged_score ||
         report_.transcript.conceded_by != Turn::kOver;
}

int GameRunner::IndexOf(Turn turn) const {
  return turn == Turn::kFirst ? pairing_.side : 1 - pairing_.side;
}

// All who play a pair of this number have its opening, and nothing else alike.
uint64_t GameRunner::SeedOf(int stream) const {
  const auto& [player, opponent, number] = pairing_.pair;
  const int64_t pairing =
      stream == kOpening ? 0 : (int64_t{player} << 20) + opponent - 1;
  return DeriveSeed(DeriveSeed(options_.seed, number),
                    (kStreams * pairing) + stream);
}

Opening GameRunner::ChooseOpening() const {
  if (const auto openings = options_.openings; !openings.empty())
    return openings[pairing_.pair.number % openings.size()];
  Random random(SeedOf(kOpening));
  return {.moves = game_.RandomOpening(random)};
}

// A game with a clock has its thread to itself, so all the time is the mover's.
absl::StatusOr<std::optional<engine::Decision>> GameRunner::Ask(int index) {
  engine::Bot& bot = *participants_[index].bot;
  if (!options_.clock) return bot.Think(*state_);
  absl::Duration& left = time_left_[index];
  if (!turn_began_) {
    left += options_.clock->increment;
    bot.SetTimeLeft(left);
    turn_began_ = SteadyNow();
  }
  SPAR_ASSIGN_OR_RETURN(std::optional<engine::Decision> decision,
                        bot.Think(*state_));
  if (!decision) return decision;
  left -= SteadyNow() - *std::exchange(turn_began_, std::nullopt);
  if (left >= absl::ZeroDuration() ||
      decision->kind != engine::Decision::Kind::kMove)
    return decision;
  return engine::Decision{
      .kind = engine::Decision::Kind::kForfeit,
      .cause = absl::StrFormat("it overran its clock by %.3f s",
                               absl::ToDoubleSeconds(-left)),
      .forfeit_reason = engine::ForfeitReason::kTime};
}

absl::Status GameRunner::PlayRoll() {
  const Move roll = RollDice(*state_, room_for_moves_, dice_);
  if (judges_.luck != nullptr) {
    SPAR_ASSIGN_OR_RETURN(const auto luck,
                          judges_.luck->Luck(*state_, *state_, roll));
    // In a match the utility goes by the score, and the points do not.
    const double points =
        state_->in_match() ? game_.Value(luck.outcome) : luck.utility;
    report_.luck += sign() * state_->stake().value_or(1) * points;
  }
  Play(roll);
  return absl::OkStatus();
}

// Openings that transpose begin the same game.
void GameRunner::StartFingerprint() {
  report_.fingerprint = static_cast<uint64_t>(state_->turn());
  for (const char letter : state_->Diagram()) AddToFingerprint(letter);
}

void GameRunner::Play(Move move) {
  for (const Participant& each : participants_)
    each.bot->Observe(*state_, move);
  state_->Play(move);
  report_.transcript.moves.push_back(move);
  AddToFingerprint(move);
  if (const std::optional<Outcome> result = state_->RoundResult())
    EndRound(*result);
}

// Each round has dice of its own, so a pair's games share those of every round.
void GameRunner::EndRound(const Outcome& result) {
  report_.points +=
      sign() * (game_.for_points() ? result.score : game_.Value(result));
  dice_ = Random(DeriveSeed(SeedOf(kDice), ++report_.rounds));
}

void GameRunner::Apply(const engine::Decision& decision) {
  if (decision.kind == engine::Decision::Kind::kMove) {
    Play(decision.move);
    return;
  }
  report_.transcript.conceded_by = state_->turn();
  report_.transcript.forfeited =
      decision.kind == engine::Decision::Kind::kForfeit;
  report_.forfeit_cause = decision.cause;
  report_.forfeit_reason = decision.forfeit_reason;
  if (std::ssize(report_.transcript.moves) < opening_moves_ + kEarlyMoves)
    AddToFingerprint(DeriveSeed(options_.seed, pairing_.pair.number));
  EndRound(game_.Conceded(*state_, state_->turn()));
}

// If a player disputes the dead stones, the game goes on until both have had a
// turn and it ends again.
absl::Status GameRunner::Adjudicate() {
  if (disputed_at_ ? state_->turn() != Turn::kOver : !state_->stopped())
    return absl::OkStatus();
  const size_t moves = report_.transcript.moves.size();
  if (!disputed_at_ || moves >= *disputed_at_ + 2) {
    SPAR_ASSIGN_OR_RETURN(const engine::Adjudication count,
                          judges_.count->Count(*state_));
    const auto agrees = [&](const Participant& each) {
      return each.bot->DeadStones(*state_).value_or(count.dead) == count.dead;
    };
    if (disputed_at_ || std::ranges::all_of(participants_, agrees)) {
      report_.transcript.judged_score = count.lead;
      report_.transcript.dead = count.dead;
      return absl::OkStatus();
    }
    disputed_at_ = moves;
  }
  state_->PlayOn();
  for (const Participant& each : participants_) each.bot->Dispute(*state_);
  return absl::OkStatus();
}

int GameRunner::HalfPoints() const {
  Turn loser = report_.transcript.conceded_by;
  if (loser == Turn::kOver) {
    const std::optional<float> judged = report_.transcript.judged_score;
    const float value = judged ? *judged : game_.Value(state_->Result());
    if (value == 0) return 1;
    loser = value < 0 ? Turn::kFirst : Turn::kSecond;
  }
  return IndexOf(loser) == 0 ? 0 : 2;
}

}  // namespace spar::evaluator
