#include "learner/service/worker_registry.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "configs/anchor_name.h"
#include "rpc/transport.h"

namespace spar::learner {
namespace {

// Work that is this much older counts 1/e as much towards a rate.
constexpr double kRateSeconds = 30;

}  // namespace

bool WorkerRegistry::Worker::IsPresent(double now) const {
  return now - last_heard <= kTimeoutSeconds;
}

void WorkerRegistry::Worker::Rate(Work work, double now) {
  now = std::max(now, summed_at);
  const double fade = std::exp((summed_at - now) / kRateSeconds);
  recent_games = (recent_games * fade) + work.games;
  recent_positions = (recent_positions * fade) + work.positions;
  summed_at = now;
  // The seconds that it has been here, faded in the same way.
  const double seconds = std::max(
      1.0, -kRateSeconds * std::expm1((first_heard - now) / kRateSeconds));
  status.set_games_per_second(recent_games / seconds);
  status.set_positions_per_second(recent_positions / seconds);
}

void WorkerRegistry::RecordCall(const v1::Caller& caller, double now) {
  const absl::MutexLock lock(mutex_);
  const auto [entry, is_new] = workers_.try_emplace(caller.worker_id());
  Worker& worker = entry->second;
  if (is_new) worker.first_heard = worker.summed_at = now;
  worker.last_heard = now;
  worker.status.set_id(caller.worker_id());
  worker.status.set_role(caller.role());
  worker.status.set_name(rpc::Printable(caller.name(), rpc::kLabelBytes));
  worker.status.set_backend(rpc::Printable(caller.backend(), rpc::kLabelBytes));
  worker.caller = caller;

  if (caller.process_id() == ProcessId() ||
      !std::isfinite(caller.core_seconds() + caller.gpu_seconds()))
    return;
  // A worker's calls may overtake each other.
  const Usage told = {
      std::max(caller.core_seconds(), worker.usage.core_seconds),
      std::max(caller.gpu_seconds(), worker.usage.gpu_seconds)};
  if (!is_new) usage_ = usage_ + (told - worker.usage);
  worker.usage = told;
}

Usage WorkerRegistry::usage() {
  const absl::MutexLock lock(mutex_);
  return usage_;
}

void WorkerRegistry::RecordWork(uint64_t worker, Work work, double now) {
  const absl::MutexLock lock(mutex_);
  const auto found = workers_.find(worker);
  if (found == workers_.end()) return;
  v1::WorkerStatus& status = found->second.status;
  status.set_games(status.games() + work.games);
  status.set_positions(status.positions() + work.positions);
  found->second.Rate(work, now);
}

void WorkerRegistry::RecordRejections(uint64_t worker,
                                      const v1::SubmitGamesReply& reply) {
  if (reply.rejections().empty()) return;
  const absl::MutexLock lock(mutex_);
  const auto found = workers_.find(worker);
  if (found == workers_.end()) return;
  v1::WorkerStatus& status = found->second.status;
  status.set_rejected_games(status.rejected_games() + reply.rejections_size());
  status.set_last_rejection(
      rpc::Printable(reply.rejections().rbegin()->reason(), rpc::kLabelBytes));
}

int WorkerRegistry::Count(v1::Role role, double now) {
  const absl::MutexLock lock(mutex_);
  return std::ranges::count_if(workers_, [&](const auto& entry) {
    return entry.second.status.role() == role && entry.second.IsPresent(now);
  });
}

void WorkerRegistry::Describe(double now, v1::RunStatus& status) {
  const absl::MutexLock lock(mutex_);
  std::erase_if(workers_, [&](const auto& entry) {
    return now - entry.second.last_heard > kMemorySeconds;
  });
  std::vector<const v1::WorkerStatus*> absent;
  for (auto& [id, worker] : workers_) {
    worker.Rate({}, now);
    worker.status.set_silent_seconds(std::max(now - worker.last_heard, 0.0));
    if (worker.IsPresent(now)) {
      *status.add_workers() = worker.status;
    } else {
      absent.push_back(&worker.status);
    }
  }
  std::ranges::sort(absent, {}, &v1::WorkerStatus::silent_seconds);
  absent.resize(std::min<size_t>(absent.size(), kAbsentListed));
  for (const auto* worker : absent) *status.add_absent_workers() = *worker;

  for (v1::AnchorStatus& anchor : *status.mutable_anchors()) {
    anchor.set_playable(std::ranges::any_of(workers_, [&](const auto& entry) {
      return entry.second.IsPresent(now) &&
             configs::CanPlayAnchor(entry.second.caller, anchor.name());
    }));
  }
}

}  // namespace spar::learner
