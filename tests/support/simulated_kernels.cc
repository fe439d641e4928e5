#include "tests/support/simulated_kernels.h"

#include <c10/util/BFloat16.h>
#include <c10/util/Half.h>
#include <ucontext.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "absl/log/check.h"
#include "net/backends/cuda/kernels/network.h"
#include "net/backends/cuda/kernels/norm.h"

namespace spar::net::kernels {
namespace {

// A block of threads, as coroutines.
class ThreadBlock {
 public:
  // What a lane shows the rest of its warp.
  using Words = std::array<Pair, 6>;
  using Warp = std::span<const Words, kWarpSize>;

  static inline thread_local ThreadBlock* current = nullptr;

  ThreadBlock(int block, int blocks, int shared_bytes,
              std::function<void()> body)
      : index(block),
        count(blocks),
        shared(shared_bytes, '\xff'),
        body_(std::move(body)) {
    current = this;
    for (Thread& made : threads_) Prepare(made);
  }
  ~ThreadBlock() { current = nullptr; }

  void Run() {
    while (threads_[0].wait != Wait::kEnded) {
      for (int first = 0; first < kThreads; first += kWarpSize) {
        do {
          for (thread = first; thread < first + kWarpSize; ++thread) {
            swapcontext(&scheduler_, &threads_[thread].context);
            CHECK(threads_[thread].wait == threads_[first].wait);
          }
          shown_ = showing_;
        } while (threads_[first].wait == Wait::kForWarp);
        CHECK(threads_[first].wait == threads_[0].wait);
      }
    }
  }

  void Sync() { Yield(Wait::kForBlock); }

  Warp Show(const Words& words) {
    showing_[thread % kWarpSize] = words;
    Yield(Wait::kForWarp);
    return shown_;
  }

  const int index;
  const int count;
  int thread = 0;
  std::vector<char> shared;

 private:
  static constexpr int kStackBytes = 1 << 17;

  enum class Wait : uint8_t { kForBlock, kForWarp, kEnded };

  struct Thread {
    ucontext_t context = {};
    std::unique_ptr<char[]> stack =
        std::make_unique_for_overwrite<char[]>(kStackBytes);
    Wait wait = Wait::kForBlock;
  };

  [[gnu::noinline]] void Prepare(Thread& made) {
    getcontext(&made.context);
    made.context.uc_stack.ss_sp = made.stack.get();
    made.context.uc_stack.ss_size = kStackBytes;
    made.context.uc_link = &scheduler_;
    makecontext(&made.context, Begin, 0);
  }

  static void Begin() {
    current->body_();
    current->threads_[current->thread].wait = Wait::kEnded;
  }

  void Yield(Wait wait) {
    threads_[thread].wait = wait;
    swapcontext(&threads_[thread].context, &scheduler_);
  }

  std::function<void()> body_;
  std::vector<Thread> threads_{kThreads};
  ucontext_t scheduler_ = {};
  std::array<Words, kWarpSize> showing_ = {};
  std::array<Words, kWarpSize> shown_ = {};
};

int Lane() { return ThreadIndex() % kWarpSize; }

template <typename Small>
Pair ToPair(float first, float second) {
  return std::bit_cast<Pair>(std::array<Small, 2>{first, second});
}

template <typename Small>
Vector<float, 2> FromPair(Pair pair) {
  const auto both = std::bit_cast<std::array<Small, 2>>(pair);
  return {{both[0], both[1]}};
}

template <typename Kernel>
std::function<void()> Launch(int blocks, int shared_bytes,
                             const void* arguments) {
  return [=, copy = *static_cast<const Kernel::Arguments*>(arguments)] {
    for (int block = 0; block < blocks; ++block)
      ThreadBlock(block, blocks, shared_bytes, [&] {
        Kernel::Run(copy);
      }).Run();
  };
}

}  // namespace

int ThreadIndex() { return ThreadBlock::current->thread; }
int BlockIndex() { return ThreadBlock::current->index; }
int BlockCount() { return ThreadBlock::current->count; }
char* SharedMemory() { return ThreadBlock::current->shared.data(); }
void SyncThreads() { ThreadBlock::current->Sync(); }

void AtomicAdd(float* sum, float term) { *sum += term; }
float InverseRoot(float x) { return 1 / std::sqrt(x); }
Vector<Pair, 2> LoadConstant(const Vector<Pair, 2>* from) { return *from; }

Pair ToHalvesRelu(float first, float second) {
  return ToPair<c10::Half>(first < 0 ? 0 : first, second < 0 ? 0 : second);
}
Vector<float, 2> FromHalves(Pair pair) { return FromPair<c10::Half>(pair); }
Pair ToBfloats(float first, float second) {
  return ToPair<c10::BFloat16>(first, second);
}
Vector<float, 2> FromBfloats(Pair pair) {
  return FromPair<c10::BFloat16>(pair);
}

float Exchange(float value, int mask) {
  const auto warp = ThreadBlock::current->Show({std::bit_cast<Pair>(value)});
  return std::bit_cast<float>(warp[Lane() ^ mask][0]);
}

Vector<Pair, 4> LoadFragment(int shared_offset) {
  CHECK(shared_offset % 16 == 0 && shared_offset >= 0 &&
        shared_offset < std::ssize(ThreadBlock::current->shared));
  ThreadBlock::Words row = {};
  std::memcpy(row.data(), SharedMemory() + shared_offset, 16);
  const auto warp = ThreadBlock::current->Show(row);
  Vector<Pair, 4> fragment;
  for (int i = 0; i < 4; ++i)
    fragment[i] = warp[(8 * i) + (Lane() / 4)][Lane() % 4];
  return fragment;
}

void MultiplyAdd(const Vector<Pair, 4>& a, const Vector<Pair, 2>& b,
                 Vector<float, 4>& sums) {
  const auto warp =
      ThreadBlock::current->Show({a[0], a[1], a[2], a[3], b[0], b[1]});
  for (int i = 0; i < 4; ++i) {
    const int row = (Lane() / 4) + (8 * (i / 2));
    const int column = (2 * (Lane() % 4)) + (i % 2);
    for (int k = 0; k < 8; ++k) {
      const auto x = FromHalves(
          warp[(4 * (row % 8)) + (k % 4)][(row / 8) + (2 * (k / 4))]);
      const auto y = FromHalves(warp[(4 * column) + (k % 4)][4 + (k / 4)]);
      sums[i] += (x[0] * y[0]) + (x[1] * y[1]);
    }
  }
}

}  // namespace spar::net::kernels

namespace spar::net {

SimulatedKernel FindSimulatedKernel(const std::string& type) {
  using kernels::Network;
  using kernels::NetworkShape;
  using kernels::Norm;
  using kernels::NormPass;
#define SPAR_KERNEL(...)                       \
  {                                            \
    #__VA_ARGS__, kernels::Launch<__VA_ARGS__> \
  }
  // clang-format off
  const std::map<std::string, SimulatedKernel> all = {
      SPAR_KERNEL(Norm<NormPass::kSums>),
      SPAR_KERNEL(Norm<NormPass::kOutput>),
      SPAR_KERNEL(Norm<NormPass::kGradientSums>),
      SPAR_KERNEL(Norm<NormPass::kInputGradient>),
      SPAR_KERNEL(Network<NetworkShape{9, 9, 16, 5, 1, 1, 3, 1, 2, 48, 2, 16, 16, 32, 64}>),
      SPAR_KERNEL(Network<NetworkShape{19, 19, 16, 5, 1, 1, 3, 1, 1, 32, 1, 16, 32, 16, 16}>),
      SPAR_KERNEL(Network<NetworkShape{4, 5, 32, 3, 4, 0, 3, 0, 1, 16, 0, 16, 16, 16, 128}>),
  };
  // clang-format on
#undef SPAR_KERNEL
  CHECK(all.contains(type)) << type << " is not simulated";
  return all.at(type);
}

}  // namespace spar::net
