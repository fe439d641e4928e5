#include <ATen/ops/empty_like.h>

#include <atomic>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include "net/backends/torch/runtime.h"
#include "net/training/torch/gradient_pass.h"
#include "net/training/torch/torch_trainer.h"

namespace spar::net {
namespace {

class ShardedPass final : public GradientPass {
 public:
  ShardedPass(ParameterLayout layout, PassFactory factory, int threads)
      : layout_(std::move(layout)),
        factory_(std::move(factory)),
        threads_(threads) {}

  at::Tensor Run(const TorchTensors& batch, const at::Tensor& weights,
                 const at::Tensor& gradient, const BlockDone& done) override {
    // The last shard to pass a block tells of it, before it goes on.
    std::vector<std::atomic<size_t>> passed(layout_.architecture().blocks);
    const BlockDone gather = [&](int block) {
      if (++passed[block] < shards_.size()) return;
      for (const Parameter& parameter : layout_.parameters()) {
        if (parameter.block == block)
          Average(gradient, parameter.offset, parameter.size);
      }
      done(block);
    };
    Spread(batch, gradient, [&](Shard& shard) {
      shard.losses = shard.pass->Run(shard.batch, weights, shard.gradient,
                                     done ? gather : nullptr);
    });
    at::Tensor losses = VectorOf({});
    for (const Shard& shard : shards_) losses.add_(shard.losses, shard.share);
    return losses;
  }

  void Measure(const TorchTensors& batch, const at::Tensor& weights,
               const at::Tensor& gradient) override {
    Spread(batch, gradient, [&](Shard& shard) {
      shard.pass->Measure(shard.batch, weights, shard.gradient);
    });
  }

 private:
  struct Shard {
    std::unique_ptr<GradientPass> pass;
    TorchTensors batch;
    float share = 0;  // Of the positions.
    at::Tensor gradient;
    at::Tensor losses;
    absl::Status status;
  };

  void Deal(const TorchTensors& batch, const at::Tensor& gradient) {
    const int positions = static_cast<int>(batch.at("points").size(0));
    const int count = ShardCount(positions, threads_);
    shards_.resize(count);
    for (int i = 0; i < count; ++i) {
      Shard& shard = shards_[i];
      if (shard.pass == nullptr) {
        shard.pass = factory_();
        shard.gradient = at::empty_like(gradient).zero_();
      }
      const int begin = positions * i / count;
      const int end = positions * (i + 1) / count;
      shard.share = static_cast<float>(end - begin) / positions;
      shard.batch = batch;
      for (auto& [name, rows] : shard.batch) rows = rows.slice(0, begin, end);
    }
  }

  // Does the work on every shard at once, and averages the gradients.
  void Spread(const TorchTensors& batch, const at::Tensor& gradient,
              absl::FunctionRef<void(Shard&)> work) {
    Deal(batch, gradient);
    const auto run = [&](Shard& shard) {
      shard.status = RunTorch([&] { work(shard); });
    };
    {
      std::vector<std::jthread> others;
      for (Shard& shard : std::span(shards_).subspan(1))
        others.emplace_back(run, std::ref(shard));
      run(shards_.front());
    }
    for (const Shard& shard : shards_) {
      if (!shard.status.ok()) throw std::runtime_error(shard.status.ToString());
    }
    Average(gradient, 0, gradient.numel());
  }

  void Average(const at::Tensor& gradient, int64_t offset, int64_t size) const {
    const at::Tensor mean = gradient.narrow(0, offset, size).zero_();
    for (const Shard& shard : shards_)
      mean.add_(shard.gradient.narrow(0, offset, size), shard.share);
  }

  ParameterLayout layout_;
  PassFactory factory_;
  int threads_;
  std::vector<Shard> shards_;
};

}  // namespace

std::unique_ptr<GradientPass> NewShardedPass(const ParameterLayout& layout,
                                             PassFactory factory, int threads) {
  if (threads <= 1) return factory();
  return std::make_unique<ShardedPass>(layout, std::move(factory), threads);
}

}  // namespace spar::net
