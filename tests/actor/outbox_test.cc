#include "actor/outbox.h"

#include <thread>
#include <vector>

#include "absl/synchronization/notification.h"
#include "gtest/gtest.h"
#include "rapidcheck.h"

namespace spar::actor {
namespace {

v1::GameRecord GameOfLength(int moves) {
  v1::GameRecord game;
  game.mutable_moves()->Resize(moves, 1);
  return game;
}

TEST(Outbox, GivesEveryGameOnceAndInOrderWhateverTheBatchSize) {
  EXPECT_TRUE(rc::check([](const std::vector<uint8_t>& lengths, uint8_t limit) {
    Outbox outbox(/*actor=*/7, /*capacity_bytes=*/100);
    for (const int length : lengths) outbox.Push(GameOfLength(length));
    size_t sent = 0;
    while (outbox.size() > 0) {
      const v1::SubmitGamesRequest batch = outbox.Oldest(limit);
      size_t bytes = 0;
      for (const v1::GameRecord& game : batch.games()) {
        RC_ASSERT(game.moves_size() == lengths[sent++]);
        RC_ASSERT(game.actor() == 7U && game.sequence() == sent);
        bytes += game.ByteSizeLong();
      }
      RC_ASSERT(batch.games_size() == 1 || (bytes > 0U && bytes <= limit));
      outbox.ForgetOldest(batch.games_size());
    }
    RC_ASSERT(sent == lengths.size());
  }));
}

TEST(Outbox, WhenFullHoldsPlayUpUntilAnAcknowledgementOrAStop) {
  for (const bool acknowledge : {true, false}) {
    Outbox outbox(/*actor=*/7, /*capacity_bytes=*/100);
    outbox.Push(GameOfLength(200));
    absl::Notification released;
    std::jthread player([&](const std::stop_token& stop) {
      outbox.AwaitRoom(stop);
      released.Notify();
    });
    EXPECT_FALSE(
        released.WaitForNotificationWithTimeout(absl::Milliseconds(50)));
    if (acknowledge) {
      outbox.ForgetOldest(1);
    } else {
      player.request_stop();
    }
    EXPECT_TRUE(released.WaitForNotificationWithTimeout(absl::Minutes(1)));
  }
}

}  // namespace
}  // namespace spar::actor
