#include "learner/roster.h"

#include <algorithm>
#include <string>

#include "proto/anchor_name.h"
#include "proto/printable.h"

namespace spar {
namespace {

constexpr size_t kLabelBytes = 100;

}  // namespace

void Roster::Hear(const v1::Caller& caller, double now) {
  const absl::MutexLock lock(mutex_);
  Worker& worker = workers_[caller.worker_id()];
  worker.last_heard = now;
  worker.status.set_id(caller.worker_id());
  worker.status.set_role(caller.role());
  worker.status.set_name(Printable(caller.name(), kLabelBytes));
  worker.status.set_backend(Printable(caller.backend(), kLabelBytes));
  worker.caller = caller;
}

void Roster::Credit(uint64_t worker, const v1::SubmitGamesReply& reply) {
  const absl::MutexLock lock(mutex_);
  const auto found = workers_.find(worker);
  if (found == workers_.end()) return;
  v1::WorkerStatus& status = found->second.status;
  status.set_games(status.games() + reply.stored());
  status.set_rejected_games(status.rejected_games() + reply.rejections_size());
}

bool Roster::HasAny(v1::Role role, double now) {
  const absl::MutexLock lock(mutex_);
  ForgetSilent(now);
  return std::ranges::any_of(workers_, [&](const auto& entry) {
    return entry.second.status.role() == role;
  });
}

void Roster::Describe(double now, v1::RunStatus& status) {
  const absl::MutexLock lock(mutex_);
  ForgetSilent(now);
  for (auto& [id, worker] : workers_) {
    worker.status.set_silent_seconds(std::max(now - worker.last_heard, 0.0));
    *status.add_workers() = worker.status;
  }
  for (v1::AnchorStatus& anchor : *status.mutable_anchors()) {
    anchor.set_playable(std::ranges::any_of(workers_, [&](const auto& entry) {
      return CanPlayAnchor(entry.second.caller, anchor.name());
    }));
  }
}

void Roster::ForgetSilent(double now) {
  std::erase_if(workers_, [&](const auto& entry) {
    return now - entry.second.last_heard > kPatienceSeconds;
  });
}

}  // namespace spar
