#include "learner/training/trainer_pool.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/host.h"
#include "base/socket.h"
#include "base/status.h"
#include "base/unique_id.h"

namespace spar::learner {
namespace {

// How soon a call notices that its trainer is gone.
constexpr absl::Duration kCancelCheck = absl::Milliseconds(100);
// Trainers that start together should make one group, and not one each.
constexpr absl::Duration kNewcomersWait = absl::Milliseconds(200);
constexpr absl::Duration kFormerMembersWait = absl::Seconds(2);
// So that no message is too large, whatever the board and the batch.
constexpr int kSamplesInMessage = 32;

v1::TrainerOrder OrderOf(const net::TrainingBatch& batch) {
  const auto put = [](const auto& values, auto* field) {
    field->Assign(values.begin(), values.end());
  };
  v1::TrainerOrder order;
  v1::TrainerOrder::Samples& samples = *order.mutable_samples();
  samples.set_count(batch.count);
  put(batch.points, samples.mutable_points());
  put(batch.globals, samples.mutable_globals());
  put(batch.policy, samples.mutable_policy());
  put(batch.reply, samples.mutable_reply());
  put(batch.outcomes, samples.mutable_outcomes());
  put(batch.score, samples.mutable_score());
  put(batch.ownership, samples.mutable_ownership());
  return order;
}

bool IsLocal(const std::string& host) { return HostPort{host}.IsLoopback(); }

}  // namespace

TrainerPool::TrainerPool(Options options)
    : options_(std::move(options)), thread_([this] { KeepConnecting(); }) {}

TrainerPool::~TrainerPool() { Close(); }

absl::Status TrainerPool::Train(const Call& call) {
  const auto member =
      std::make_shared<Member>(call.worker_id, call.host, call.gpu);
  SPAR_RETURN_IF_ERROR(Admit(call, member));
  PassOnOrders(call, *member);

  const absl::MutexLock lock(mutex_);
  member->gone = true;
  std::erase(waiting_, member);
  if (keys_ != nullptr && std::ranges::count(members_, member) > 0)
    keys_->Abandon();
  return absl::OkStatus();
}

absl::Status TrainerPool::Admit(const Call& call,
                                const std::shared_ptr<Member>& member) {
  if (call.gpu.empty() == options_.gpu.has_value()) {
    return absl::FailedPreconditionError(
        absl::StrCat("it trains on a ", options_.gpu ? "GPU" : "CPU",
                     ", and so must every trainer; choose another --device"));
  }
  if (options_.gpu && call.gpu == options_.gpu->id) {
    return absl::FailedPreconditionError(
        "it trains on that GPU itself; choose another with --device cuda:N");
  }
  const absl::MutexLock lock(mutex_);
  for (const auto* list : {&waiting_, &members_}) {
    for (const std::shared_ptr<Member>& other : *list) {
      if (other->worker_id == call.worker_id) {
        other->gone = true;  // A call that the trainer has given up.
      } else if (options_.gpu && other->gpu == call.gpu && !other->gone) {
        return absl::FailedPreconditionError(
            "another trainer has that GPU; choose one with --device cuda:N");
      }
    }
  }
  std::erase_if(waiting_, [](const auto& other) { return other->gone; });
  waiting_.push_back(member);
  expected_.erase(call.worker_id);
  return absl::OkStatus();
}

// Each step's samples go ahead of it, while the step before is being taken.
void TrainerPool::PassOnOrders(const Call& call, Member& member) {
  Random random(NewUniqueId());
  int samples_sent = 0;
  while (!call.is_cancelled()) {
    v1::TrainerOrder order;
    {
      const auto ready = [&] {
        return !member.orders.empty() || member.dismissed || member.gone;
      };
      const absl::MutexLock lock(mutex_);
      if (!mutex_.AwaitWithTimeout(absl::Condition(&ready), kCancelCheck))
        continue;
      if (member.orders.empty()) return;
      order = std::move(member.orders.front());
      member.orders.pop_front();
    }
    if (order.has_step() && !SendSamples(call, random, samples_sent)) return;
    if (!call.send(order)) return;
    samples_sent = 0;
    if (order.has_step()) SendSamples(call, random, samples_sent);
  }
}

// Says whether the trainer now has a whole batch.
bool TrainerPool::SendSamples(const Call& call, Random& random,
                              int& sent) const {
  for (const int wanted = options_.training.batch_size(); sent < wanted;) {
    const net::TrainingBatch part =
        options_.draw(std::min(wanted - sent, kSamplesInMessage), random);
    if (part.count == 0 || !call.send(OrderOf(part))) return false;
    sent += part.count;
  }
  return true;
}

absl::StatusOr<v1::RendezvousReply> TrainerPool::Rendezvous(
    const v1::RendezvousRequest& request) {
  std::shared_ptr<net::LocalRendezvous> keys;
  {
    const absl::MutexLock lock(mutex_);
    if (std::ranges::count(members_, request.caller().worker_id(),
                           &Member::worker_id) > 0)
      keys = keys_;
  }
  if (keys == nullptr) return absl::NotFoundError("that group has ended");
  v1::RendezvousReply reply;
  if (request.has_value()) {
    SPAR_RETURN_IF_ERROR(keys->Set(request.key(), request.value()));
  } else {
    SPAR_ASSIGN_OR_RETURN(*reply.mutable_value(), keys->Await(request.key()));
  }
  return reply;
}

void TrainerPool::KeepConnecting() {
  while (Gather()) {
    // Closing a group may wait for its threads, so it is not under the lock.
    const absl::StatusOr<std::shared_ptr<net::ProcessGroup>> group = Connect();
    const absl::MutexLock lock(mutex_);
    if (closed_) return;
    if (group.ok()) {
      group_ = *group;
      continue;
    }
    options_.notify(absl::StrCat("the trainers could not connect: ",
                                 group.status().message()));
    Dismiss();
  }
}

bool TrainerPool::Gather() {
  const auto wanted = [this] {
    return closed_ || (members_.empty() && !waiting_.empty());
  };
  const auto all_back = [this] { return closed_ || expected_.empty(); };
  const absl::MutexLock lock(mutex_);
  do {
    mutex_.Await(absl::Condition(&wanted));
    mutex_.AwaitWithTimeout(absl::Condition(&all_back), kFormerMembersWait);
    mutex_.AwaitWithTimeout(absl::Condition(&closed_), kNewcomersWait);
  } while (!wanted());
  if (closed_) return false;
  expected_.clear();
  members_ = std::exchange(waiting_, {});
  keys_ = std::make_shared<net::LocalRendezvous>();
  return true;
}

absl::StatusOr<std::shared_ptr<net::ProcessGroup>> TrainerPool::Connect() {
  net::GroupOptions own;
  std::shared_ptr<net::LocalRendezvous> keys;
  {
    const absl::MutexLock lock(mutex_);
    if (closed_) return absl::CancelledError();
    SPAR_ASSIGN_OR_RETURN(own, Invite());
    keys = keys_;
  }
  return net::ConnectGroup(own, keys);
}

// Each listens where the learner saw it call from. Those on this machine stay
// on loopback only if all are here.
absl::StatusOr<net::GroupOptions> TrainerPool::Invite() {
  net::GroupOptions own = {
      .size = static_cast<int>(members_.size()) + 1,
      .device = options_.gpu ? options_.gpu->device() : "cpu"};
  const auto remote =
      std::ranges::find_if_not(members_, IsLocal, &Member::host);
  if (remote != members_.end()) {
    SPAR_ASSIGN_OR_RETURN(own.host, LocalHostToward((*remote)->host));
  }
  int rank = 0;
  for (const std::shared_ptr<Member>& member : members_) {
    auto& invitation = *member->orders.emplace_back().mutable_invitation();
    invitation.set_rank(++rank);
    invitation.set_size(own.size);
    invitation.set_host(IsLocal(member->host) ? own.host : member->host);
    *invitation.mutable_training() = options_.training;
  }
  return own;
}

std::shared_ptr<net::ProcessGroup> TrainerPool::CurrentGroup() {
  {
    const absl::MutexLock lock(mutex_);
    if (group_ == nullptr ||
        (waiting_.empty() && std::ranges::none_of(members_, &Member::gone)))
      return group_;
  }
  Disband();
  return nullptr;
}

void TrainerPool::Order(const v1::TrainerOrder& order) {
  const absl::MutexLock lock(mutex_);
  for (const std::shared_ptr<Member>& member : members_)
    member->orders.push_back(order);
}

void TrainerPool::Disband() {
  std::shared_ptr<net::ProcessGroup> ended;  // Outlasts the lock.
  const absl::MutexLock lock(mutex_);
  ended.swap(group_);
  Dismiss();
}

void TrainerPool::Dismiss() {
  for (const std::shared_ptr<Member>& member : std::exchange(members_, {})) {
    member->dismissed = true;
    if (!member->gone) expected_.insert(member->worker_id);
  }
  if (keys_ != nullptr) std::exchange(keys_, nullptr)->Abandon();
}

void TrainerPool::Close() {
  {
    const absl::MutexLock lock(mutex_);
    closed_ = true;
  }
  Disband();
}

}  // namespace spar::learner
