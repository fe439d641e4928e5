#include "learner/service/submission_queue.h"

#include <algorithm>
#include <utility>

#include "base/clock.h"
#include "rpc/retrying_client.h"

namespace spar::learner {
namespace {

constexpr int64_t kBytesStoredTogether = 1 << 20;
// An actor that sends a batch so large is catching up, and has the next ready.
constexpr int64_t kLargeCallBytes = 512 << 10;
constexpr absl::Duration kReturnAfterLargeCall = absl::Seconds(2);

absl::Status QueueClosed() {
  return absl::UnavailableError("the learner is stopping");
}

}  // namespace

SubmissionQueue::SubmissionQueue(Store store, int threads, Limits limits)
    : store_(std::move(store)), limits_(limits) {
  for (int i = 0; i < threads; ++i) threads_.emplace_back([this] { Work(); });
}

void SubmissionQueue::Push(const v1::SubmitGamesRequest& request,
                           Answer answer) {
  Call call = {.request = &request,
               .answer = std::move(answer),
               .bytes = static_cast<int64_t>(request.ByteSizeLong()),
               .arrival = SteadyNow()};
  absl::Status room;
  {
    const absl::MutexLock lock(mutex_);
    room = CheckRoom(call);
    if (room.ok()) {
      bytes_ += call.bytes;
      calls_.push_back(std::move(call));
      return;
    }
  }
  call.answer(room);
}

absl::Status SubmissionQueue::CheckRoom(const Call& call) {
  if (closed_) return QueueClosed();
  if (calls_.empty() ||
      (bytes_ + call.bytes <= limits_.bytes &&
       call.arrival - calls_.front().arrival < limits_.wait)) {
    return absl::OkStatus();
  }
  ++deferred_;
  more_due_by_ = call.arrival + rpc::Backoff::kLongestAfterPushBack;
  return absl::ResourceExhaustedError("the learner is behind; try again later");
}

void SubmissionQueue::Close() {
  std::deque<Call> waiting;
  {
    const absl::MutexLock lock(mutex_);
    closed_ = true;
    bytes_ = 0;
    waiting.swap(calls_);
  }
  for (const Call& call : waiting) call.answer(QueueClosed());
  threads_.clear();
}

bool SubmissionQueue::HasBacklog(absl::Time now) const {
  const absl::MutexLock lock(mutex_);
  return !calls_.empty() || now < more_due_by_;
}

void SubmissionQueue::Describe(v1::RunStatus& status) const {
  const absl::MutexLock lock(mutex_);
  status.set_queued_bytes(bytes_);
  status.set_deferred_calls(deferred_);
}

std::vector<SubmissionQueue::Call> SubmissionQueue::TakeOldest() {
  const auto ready = [this] { return closed_ || !calls_.empty(); };
  const absl::MutexLock lock(mutex_, absl::Condition(&ready));
  std::vector<Call> taken;
  const int64_t before = bytes_;
  while (!calls_.empty() && before - bytes_ < kBytesStoredTogether) {
    if (calls_.front().bytes >= kLargeCallBytes) {
      more_due_by_ =
          std::max(more_due_by_, SteadyNow() + kReturnAfterLargeCall);
    }
    bytes_ -= calls_.front().bytes;
    taken.push_back(std::move(calls_.front()));
    calls_.pop_front();
  }
  return taken;
}

void SubmissionQueue::Work() {
  for (auto calls = TakeOldest(); !calls.empty(); calls = TakeOldest()) {
    std::vector<const v1::SubmitGamesRequest*> requests;
    requests.reserve(calls.size());
    for (const Call& call : calls) requests.push_back(call.request);
    absl::StatusOr<Replies> replies = store_(requests);
    for (size_t i = 0; i < calls.size(); ++i) {
      if (replies.ok()) {
        calls[i].answer(std::move((*replies)[i]));
      } else {
        calls[i].answer(absl::UnavailableError(replies.status().message()));
      }
    }
  }
}

}  // namespace spar::learner
