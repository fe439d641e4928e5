#include "net/torch/batcher.h"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace spar {
namespace {

// Copies `count` positions from one place in a batch to another.
struct Transfer {
  template <typename From, typename To>
  void operator()(std::span<From> from, std::span<To> to, size_t each) const {
    if (from.empty() || to.empty()) return;
    std::ranges::copy(from.subspan(from_first * each, count * each),
                      to.subspan(to_first * each).begin());
  }

  int from_first;
  int to_first;
  int count;
};

}  // namespace

Batcher::Batcher(const Encoding& board,
                 std::array<std::unique_ptr<Lane>, 2> lanes)
    : board_(board) {
  for (size_t i = 0; i < lanes.size(); ++i) {
    batches_[i].room = lanes[i]->room();
    batches_[i].lane = std::move(lanes[i]);
  }
}

absl::Status Batcher::Evaluate(const Inputs& inputs, const Outputs& outputs) {
  absl::Status status;
  for (int done = 0; done < inputs.count && status.ok();) {
    const Seats seats = Board(inputs.count - done);
    const Lane::Room& room = seats.batch->room;
    const Transfer put{done, seats.first, seats.count};
    put(inputs.points, room.points, board_.points());
    put(inputs.globals, room.globals, board_.globals);

    status = Ride(seats);

    const Transfer take{seats.first, done, seats.count};
    take(room.outputs.policy, outputs.policy, board_.policy_size());
    take(room.outputs.outcomes, outputs.outcomes, board_.outcomes);
    take(room.outputs.score, outputs.score, 1);
    take(room.outputs.ownership, outputs.ownership, board_.points());
    Leave(*seats.batch);
    done += seats.count;
  }
  return status;
}

int Batcher::waiting() const {
  const absl::MutexLock lock(mutex_);
  return filling_ == nullptr ? 0 : filling_->count;
}

Batcher::Seats Batcher::Board(int wanted) {
  const absl::MutexLock lock(mutex_);
  const auto has_room = [this] { return BatchWithRoom() != nullptr; };
  ++queued_;
  mutex_.Await(absl::Condition(&has_room));
  --queued_;
  Batch& batch = *(filling_ = BatchWithRoom());
  const Seats seats{&batch, batch.count,
                    std::min(wanted, batch.room.capacity - batch.count)};
  batch.count += seats.count;
  ++batch.riders;
  ++batch.writers;
  return seats;
}

absl::Status Batcher::Ride(const Seats& seats) {
  Batch& batch = *seats.batch;
  const absl::MutexLock lock(mutex_);
  --batch.writers;
  if (seats.first > 0) {
    mutex_.Await(absl::Condition(&batch.done));
    return batch.status;
  }
  const auto should_start = [&] { return ShouldStart(batch); };
  mutex_.Await(absl::Condition(&should_start));
  filling_ = nullptr;
  const int count = batch.count;
  running_ += count;
  mutex_.unlock();
  absl::Status status = batch.lane->Run(count);
  mutex_.lock();
  running_ -= count;
  batch.status = status;
  batch.done = true;
  return status;
}

void Batcher::Leave(Batch& batch) {
  const absl::MutexLock lock(mutex_);
  if (--batch.riders > 0) return;
  batch.count = 0;
  batch.done = false;
}

Batcher::Batch* Batcher::BatchWithRoom() {
  if (filling_ != nullptr)
    return filling_->count < filling_->room.capacity ? filling_ : nullptr;
  const auto idle = std::ranges::find(batches_, 0, &Batch::riders);
  return idle == batches_.end() ? nullptr : &*idle;
}

// A batch starts once it is as large as what is running, so that the device
// has its next batch in hand, and at once if the device is idle.
bool Batcher::ShouldStart(const Batch& batch) const {
  if (batch.writers > 0) return false;
  return batch.count == batch.room.capacity ||
         (queued_ == 0 && batch.count >= running_);
}

}  // namespace spar
