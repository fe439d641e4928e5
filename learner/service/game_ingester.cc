#include "learner/service/game_ingester.h"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "learner/training/game_samples.h"
#include "learner/training/schedule.h"
#include "rpc/transport.h"

namespace spar::learner {

GameIngester::GameIngester(v1::Config config, std::shared_ptr<const Game> game,
                           std::unique_ptr<GameLog> log,
                           const BorrowedGames& borrowed, int64_t rejected,
                           Notify notify)
    : config_(std::move(config)),
      game_(std::move(game)),
      log_(std::move(log)),
      borrowed_(borrowed),
      notify_(std::move(notify)),
      window_(game_, int64_t{config_.window().max_megabytes()} << 20),
      rejected_(rejected),
      totals_(log_->totals()) {}

absl::Status GameIngester::Refill(std::span<const v1::Setback> setbacks,
                                  const std::stop_token& stop) {
  GameTotals so_far;
  {
    const absl::MutexLock lock(mutex_);
    so_far = totals_;
    window_.Clear();
  }
  const int64_t wanted = PositionsWanted(so_far);
  const auto take = [&](int64_t number, const v1::GameRecord& record) {
    const auto led_to = [number](const v1::Setback& setback) {
      return number > setback.games_of_best() && number <= setback.games();
    };
    if (number > so_far.games || std::ranges::any_of(setbacks, led_to))
      return !stop.stop_requested();
    auto samples = Replay(record, *game_, Lambda());
    if (!samples.ok()) {
      notify_(absl::StrFormat("skipped stored game %016x-%d: %s",
                              record.actor(), record.sequence(),
                              samples.status().message()));
    }
    return !stop.stop_requested() &&
           (!samples.ok() || window_.AddOlder(*std::move(samples), wanted));
  };
  SPAR_RETURN_IF_ERROR(log_->ReadBackwards(take));
  return borrowed_.FillForTraining(window_, wanted, Lambda(), stop);
}

int64_t GameIngester::PositionsWanted(const GameTotals& own) const {
  return WindowPositions(
      config_.window(),
      borrowed_.totals().trainable_positions + own.trainable_positions);
}

absl::StatusOr<GameSamples> GameIngester::Check(
    const v1::GameRecord& record, uint64_t sender,
    uint64_t previous_sequence) const {
  if (record.actor() != sender) {
    return absl::InvalidArgumentError("it is another actor's game");
  }
  if (record.sequence() <= previous_sequence) {
    return absl::InvalidArgumentError("its sequence number is out of order");
  }
  return Replay(record, *game_, Lambda());
}

void GameIngester::Reject(const v1::Caller& sender,
                          const v1::GameRecord& record,
                          const absl::Status& reason,
                          v1::SubmitGamesReply& reply) {
  v1::SubmitGamesReply::Rejection& rejection = *reply.add_rejections();
  rejection.set_sequence(record.sequence());
  rejection.set_reason(reason.message());
  // Ever more rarely, so that a broken actor cannot flood the log.
  if (const uint64_t count = ++rejected_; std::has_single_bit(count)) {
    notify_(absl::StrFormat("rejected game %016x-%d from %s (%d so far): %s",
                            sender.worker_id(), record.sequence(),
                            rpc::Printable(sender.name(), rpc::kLabelBytes),
                            count, reason.message()));
  }
}

absl::StatusOr<std::vector<GameIngester::Receipt>> GameIngester::Submit(
    std::span<const v1::SubmitGamesRequest* const> requests) {
  std::vector<Receipt> receipts(requests.size());
  // One of each for every good game.
  std::vector<const v1::GameRecord*> records;
  std::vector<GameSamples> samples;
  std::vector<Receipt*> receipt_of;
  for (size_t i = 0; i < requests.size(); ++i) {
    const v1::Caller& sender = requests[i]->caller();
    uint64_t sequence = 0;
    for (const v1::GameRecord& record : requests[i]->games()) {
      auto checked = Check(record, sender.worker_id(), sequence);
      if (!checked.ok()) {
        Reject(sender, record, checked.status(), receipts[i].reply);
        continue;
      }
      sequence = record.sequence();
      records.push_back(&record);
      samples.push_back(*std::move(checked));
      receipt_of.push_back(&receipts[i]);
    }
  }

  SPAR_ASSIGN_OR_RETURN(const std::vector<bool> is_new, log_->Append(records));
  for (size_t i = 0; i < records.size(); ++i) {
    auto& [reply, positions] = *receipt_of[i];
    if (is_new[i]) {
      Admit(*records[i], std::move(samples[i]));
      reply.set_stored(reply.stored() + 1);
      positions += records[i]->moves_size();
    } else {
      reply.set_duplicates(reply.duplicates() + 1);
    }
  }
  return receipts;
}

float GameIngester::Lambda() const {
  return ValueLambda(config_.training(),
                     borrowed_.totals().games + totals().games);
}

void GameIngester::Admit(const v1::GameRecord& record, GameSamples samples) {
  const absl::MutexLock lock(mutex_);
  ++totals_.games;
  totals_.positions += record.moves_size();
  totals_.trainable_positions += samples.size();
  totals_.flops += record.flops();
  window_.Add(std::move(samples), PositionsWanted(totals_));
}

void GameIngester::AwaitGames(int64_t games, absl::Duration timeout) const {
  const auto more = [&] { return totals_.games > games; };
  const absl::MutexLock lock(mutex_);
  mutex_.AwaitWithTimeout(absl::Condition(&more), timeout);
}

GameTotals GameIngester::totals() const {
  const absl::MutexLock lock(mutex_);
  return totals_;
}

}  // namespace spar::learner
