#include <ATen/ops/empty_like.h>

#include <algorithm>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include "net/torch/gradient_pass.h"
#include "net/torch/runtime.h"

namespace spar {
namespace {

// Fewer positions would make a shard's statistics too noisy.
constexpr int kMinShardSize = 32;

void AddShare(const Losses& part, float share, Losses& sum) {
  sum.policy += share * part.policy;
  sum.reply += share * part.reply;
  sum.value += share * part.value;
  sum.score += share * part.score;
  sum.ownership += share * part.ownership;
}

class ShardedPass final : public GradientPass {
 public:
  ShardedPass(PassFactory factory, int threads)
      : factory_(std::move(factory)), threads_(threads) {}

  Losses Run(const Samples& samples, const at::Tensor& weights,
             const at::Tensor& gradient) override {
    return Spread(samples, gradient, [&](Shard& shard) {
      shard.losses = shard.pass->Run(shard.samples, weights, shard.gradient);
    });
  }

  void Measure(const Samples& samples, const at::Tensor& weights,
               const at::Tensor& gradient) override {
    Spread(samples, gradient, [&](Shard& shard) {
      shard.pass->Measure(shard.samples, weights, shard.gradient);
    });
  }

 private:
  struct Shard {
    std::unique_ptr<GradientPass> pass;
    at::Tensor gradient;
    Samples samples;
    Losses losses;
    absl::Status status;
  };

  void Deal(const Samples& samples, const at::Tensor& gradient) {
    const int count = ShardCount(samples.count, threads_);
    shards_.resize(count);
    for (int i = 0; i < count; ++i) {
      Shard& shard = shards_[i];
      if (shard.pass == nullptr) {
        shard.pass = factory_();
        shard.gradient = at::empty_like(gradient).zero_();
      }
      shard.samples = samples.Slice(samples.count * i / count,
                                    samples.count * (i + 1) / count);
    }
  }

  // Does the work on every shard at once, and averages the results.
  Losses Spread(const Samples& samples, const at::Tensor& gradient,
                absl::FunctionRef<void(Shard&)> work) {
    Deal(samples, gradient);
    const auto run = [&](Shard& shard) {
      shard.status = RunTorch([&] { work(shard); });
    };
    {
      std::vector<std::jthread> others;
      for (Shard& shard : std::span(shards_).subspan(1))
        others.emplace_back(run, std::ref(shard));
      run(shards_.front());
    }
    Losses losses;
    gradient.zero_();
    for (const Shard& shard : shards_) {
      if (!shard.status.ok()) throw std::runtime_error(shard.status.ToString());
      const float share = static_cast<float>(shard.samples.count) /
                          static_cast<float>(samples.count);
      gradient.add_(shard.gradient, share);
      AddShare(shard.losses, share, losses);
    }
    return losses;
  }

  PassFactory factory_;
  int threads_;
  std::vector<Shard> shards_;
};

}  // namespace

int ShardCount(int positions, int threads) {
  return std::max(std::min(positions / kMinShardSize, threads), 1);
}

std::unique_ptr<GradientPass> NewShardedPass(PassFactory factory, int threads) {
  if (threads <= 1) return factory();
  return std::make_unique<ShardedPass>(std::move(factory), threads);
}

}  // namespace spar
