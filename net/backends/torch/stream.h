#ifndef SPAR_NET_BACKENDS_TORCH_STREAM_H_
#define SPAR_NET_BACKENDS_TORCH_STREAM_H_

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <memory>
#include <set>

#include "absl/functional/function_ref.h"

namespace spar::net {

// A queue of work for one device, which nothing else uses. For one thread at a
// time. Like LibTorch it throws its errors, after which it is of no more use.
class Stream {
 public:
  using Work = absl::FunctionRef<void()>;

  enum class Priority : uint8_t { kNormal, kHigh };

  static constexpr int kEvents = 2;

  // Gives back the memory of its graphs.
  virtual ~Stream() = default;

  // Bytes that the device can copy from and to without the host's help.
  virtual at::Tensor HostMemory(int64_t bytes) = 0;

  // Queues the operations of `work`.
  virtual void Run(Work work) = 0;

  // The same, but after the first time with each key, a graph may be played in
  // its place. So it must read nothing back to the host, and all that changes
  // from one time to the next must lie in tensors that stay where they are.
  void Replay(int key, Work work);

  // Sets an event at the present end of the queue.
  virtual void Mark(int event) = 0;
  // Waits for the work before it, and lends out the thread's core meanwhile.
  void Await(int event);

  // By all streams so far.
  static int64_t GraphsRecorded();

 private:
  // Runs `work` once, and keeps its graph.
  virtual void Record(int key, Work work) = 0;
  virtual void Play(int key, Work work) = 0;

  virtual bool Reached(int event) = 0;
  virtual void Sleep(int event) = 0;

  std::set<int> recorded_;
};

// Does all work at once, and has no graphs.
std::unique_ptr<Stream> NewCpuStream();

}  // namespace spar::net

#endif  // SPAR_NET_BACKENDS_TORCH_STREAM_H_
