#include "learner/service/model_notifier.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/clock.h"

namespace spar::learner {
namespace {

// How soon the notifier notices a deadline, or that it is closed.
constexpr absl::Duration kPollInterval = absl::Milliseconds(50);

}  // namespace

ModelNotifier::ModelNotifier(const ModelCache& model_cache)
    : model_cache_(model_cache), thread_([this] {
        v1::ModelInfo offer;
        do {
          offer = model_cache_.AwaitOffer(offer.id(), kPollInterval)->info;
        } while (AnswerThoseDue(offer));
      }) {}

void ModelNotifier::Await(uint64_t known_id, absl::Duration timeout,
                          Answer answer) {
  const SharedModel offer = model_cache_.AwaitOffer(0, absl::ZeroDuration());
  if (offer->info.id() == known_id && timeout > absl::ZeroDuration()) {
    const absl::MutexLock lock(mutex_);
    if (!closed_) {
      waiters_.push_back({known_id, SteadyNow() + timeout, std::move(answer)});
      return;
    }
  }
  answer(offer->info);
}

void ModelNotifier::Close() {
  {
    const absl::MutexLock lock(mutex_);
    closed_ = true;
  }
  if (thread_.joinable()) thread_.join();
}

bool ModelNotifier::AnswerThoseDue(const v1::ModelInfo& offer) {
  std::vector<Waiter> due;
  bool open = true;
  {
    const absl::MutexLock lock(mutex_);
    open = !closed_;
    const absl::Time now = SteadyNow();
    const auto rest = std::ranges::partition(waiters_, [&](const Waiter& each) {
      return open && each.known_id == offer.id() && each.deadline > now;
    });
    std::ranges::move(rest, std::back_inserter(due));
    waiters_.erase(rest.begin(), rest.end());
  }
  // Not `offer`, which may be older than what a late waiter knows.
  const SharedModel latest = model_cache_.AwaitOffer(0, absl::ZeroDuration());
  for (const Waiter& waiter : due) waiter.answer(latest->info);
  return open;
}

}  // namespace spar::learner
