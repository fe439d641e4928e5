#include "learner/service/submission_queue.h"

#include <future>
#include <memory>
#include <optional>
#include <vector>

#include "absl/synchronization/notification.h"
#include "base/clock.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status.h"

namespace spar::learner {
namespace {

// Its one thread is held in the first call, until the disk is released.
class SlowDisk : public testing::Test {
 protected:
  using Reply = absl::StatusOr<v1::SubmitGamesReply>;

  void Jam(SubmissionQueue::Limits limits) {
    request_.mutable_caller()->set_name(std::string(96, 'x'));  // 100 bytes.
    const auto store = [this](SubmissionQueue::Requests requests) {
      batches_.push_back(requests.size());
      if (batches_.size() == 1) entered_.Notify();
      released_.WaitForNotification();
      return SubmissionQueue::Replies(requests.size());
    };
    queue_.emplace(store, 1, limits);
    Push();
    entered_.WaitForNotification();
  }

  std::future<Reply> Push() {
    auto promise = std::make_shared<std::promise<Reply>>();
    queue_->Push(request_, [promise](Reply reply) {
      promise->set_value(std::move(reply));
    });
    return promise->get_future();
  }

  v1::SubmitGamesRequest request_;
  std::vector<size_t> batches_;
  absl::Notification entered_;
  absl::Notification released_;
  std::optional<SubmissionQueue> queue_;
};

TEST_F(SlowDisk, CallsThatFitAreStoredTogetherAndTheRestPushedBack) {
  Jam({.bytes = 250, .wait = absl::InfiniteDuration()});
  auto second = Push();
  auto third = Push();
  EXPECT_TRUE(absl::IsResourceExhausted(Push().get().status()));
  v1::RunStatus status;
  queue_->Describe(status);
  EXPECT_EQ(status.queued_bytes(), 200);
  EXPECT_EQ(status.deferred_calls(), 1);

  released_.Notify();
  Must(second.get());
  Must(third.get());
  Must(Push().get());
  EXPECT_THAT(batches_, testing::ElementsAre(1, 2, 1));
}

TEST_F(SlowDisk, ABacklogLastsUntilASenderThatWasPushedBackCanReturn) {
  const absl::Time start = SteadyNow();
  Jam({.bytes = 150, .wait = absl::InfiniteDuration()});
  EXPECT_FALSE(queue_->HasBacklog(start));
  auto waiting = Push();
  EXPECT_TRUE(queue_->HasBacklog(absl::InfiniteFuture()));
  EXPECT_TRUE(absl::IsResourceExhausted(Push().get().status()));
  released_.Notify();
  Must(waiting.get());
  EXPECT_TRUE(queue_->HasBacklog(start + absl::Seconds(14)));
  EXPECT_FALSE(queue_->HasBacklog(SteadyNow() + absl::Seconds(15)));
}

TEST_F(SlowDisk, AFullBatchIsASignOfABacklog) {
  const absl::Time start = SteadyNow();
  Jam({});
  released_.Notify();
  Must(Push().get());
  EXPECT_FALSE(queue_->HasBacklog(start));
  request_.mutable_caller()->set_name(std::string(1 << 20, 'x'));
  Must(Push().get());
  EXPECT_TRUE(queue_->HasBacklog(start + absl::Seconds(1)));
  EXPECT_FALSE(queue_->HasBacklog(SteadyNow() + absl::Seconds(2)));
}

TEST_F(SlowDisk, ALongWaitPushesBackAndAStopAnswersThoseWhoWait) {
  Jam({.wait = -absl::InfiniteDuration()});
  auto waiting = Push();
  EXPECT_TRUE(absl::IsResourceExhausted(Push().get().status()));
  const std::jthread closer([this] { queue_->Close(); });
  EXPECT_TRUE(absl::IsUnavailable(waiting.get().status()));
  EXPECT_TRUE(absl::IsUnavailable(Push().get().status()));
  released_.Notify();
}

}  // namespace
}  // namespace spar::learner
