#include "net/training/backprop/block.h"

#include "net/training/backprop/pointwise.h"

namespace spar::net::backprop {

Block::Block(WeightStore& store, const std::string& name, int pooled,
             const Act& entry, const Act& exit)
    : entry_(entry),
      exit_(exit),
      first_(pooled > 0 ? store.Join({name + ".conv1", name + ".convg"})
                        : store.Get(name + ".conv1")),
      second_(store.Get(name + ".conv2")),
      memory_(entry.input().all.rows, entry.input().channels()),
      middle_(memory_.AsMaps(entry.input().points)),
      act_(store, name + ".act2",
           middle_.Channels(0, middle_.channels() - pooled),
           entry.gradient().Channels(0, middle_.channels() - pooled)) {
  if (pooled == 0) return;
  const int inner = middle_.channels() - pooled;
  pooling_.emplace(store, name, middle_.Channels(inner, pooled),
                   entry.gradient().Channels(inner, pooled), act_);
}

void Block::Forward(Convolver& convolver) const {
  const Act& observer = pooling_ ? pooling_->act() : act_;
  convolver.Forward(
      first_, [&](int board) { return entry_.Activate(board); }, middle_,
      [&](int board) { observer.Observe(board); });
  if (pooling_) {
    pooling_->Forward();
  } else {
    act_.Settle();
  }

  convolver.Forward(
      second_, [&](int board) { return act_.Activate(board); }, exit_.input(),
      [&](int board) {
        Loops().add(entry_.input()[board], exit_.input()[board]);
        exit_.Observe(board);
      });
  exit_.Settle();
}

void Block::Backward(Convolver& convolver) const {
  convolver.Backward(
      second_, [&](int board) { return act_.Activate(board); },
      [&](int board) { return exit_.Propagate(board); }, act_.gradient(),
      [&](int board) { act_.Gate(board); });
  act_.SettleGradient();
  if (pooling_) pooling_->Backward();

  const Act& pending = pooling_ ? pooling_->act() : act_;
  convolver.Backward(
      first_, [&](int board) { return entry_.Activate(board); },
      [&](int board) {
        pending.Propagate(board);
        return entry_.gradient()[board];
      },
      entry_.gradient(), [&](int board) { entry_.Gate(board); });
  entry_.SettleGradient();
}

}  // namespace spar::net::backprop
