// ProcessGroup on LibTorch's c10d.

#include <ATen/ops/empty_like.h>
#include <ATen/ops/zeros.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <random>
#include <stdexcept>
#include <torch/csrc/distributed/c10d/ProcessGroupGloo.hpp>
#include <utility>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/strings/str_cat.h"
#include "base/clock.h"
#include "base/core_budget.h"
#include "base/status.h"
#include "net/backends/torch/gpu_driver.h"
#include "net/backends/torch/runtime.h"
#include "net/training/process_group.h"

namespace spar::net {
namespace {

// As much of a store as Gloo and NCCL use. c10d's own TCPStore would let anyone
// in.
class RendezvousStore final : public c10d::Store {
 public:
  explicit RendezvousStore(std::shared_ptr<Rendezvous> rendezvous)
      : rendezvous_(std::move(rendezvous)) {}

  c10::intrusive_ptr<Store> clone() override {
    return c10::make_intrusive<RendezvousStore>(rendezvous_);
  }

  void set(const std::string& key, const std::vector<uint8_t>& value) override {
    Require(rendezvous_->Set(key, {value.begin(), value.end()}));
  }

  std::vector<uint8_t> get(const std::string& key) override {
    const absl::StatusOr<std::string> value = rendezvous_->Await(key);
    Require(value.status());
    return {value->begin(), value->end()};
  }

  void wait(const std::vector<std::string>& keys) override {
    for (const std::string& key : keys) get(key);
  }
  void wait(const std::vector<std::string>& keys,
            const std::chrono::milliseconds& /*timeout*/) override {
    wait(keys);
  }

  // NCCL asks only whether another member wants a dump of its records.
  bool check(const std::vector<std::string>& /*keys*/) override {
    return false;
  }
  int64_t add(const std::string& /*key*/, int64_t /*value*/) override {
    Refuse();
  }
  bool deleteKey(const std::string& /*key*/) override { Refuse(); }
  int64_t getNumKeys() override { Refuse(); }

 private:
  static void Require(const absl::Status& status) {
    if (!status.ok()) throw std::runtime_error(std::string(status.message()));
  }
  [[noreturn]] static void Refuse() {
    throw std::logic_error("a rendezvous can only set and get");
  }

  std::shared_ptr<Rendezvous> rendezvous_;
};

// Gloo tells of its connections on standard output, which is for results. This
// drops what a thread writes there while it has a Mute.
class OutputFilter final : public std::streambuf {
 public:
  struct Mute {
    Mute() {
      static absl::NoDestructor<OutputFilter> installed;
      muted_ = true;
    }
    ~Mute() { muted_ = false; }
  };

  OutputFilter() : output_(std::cout.rdbuf()) { std::cout.rdbuf(this); }

 private:
  int overflow(int byte) override {
    return muted_ ? byte : output_->sputc(static_cast<char>(byte));
  }
  int sync() override { return output_->pubsync(); }

  static inline thread_local bool muted_ = false;
  std::streambuf* output_;
};

std::shared_ptr<c10d::Backend> NewGloo(
    const c10::intrusive_ptr<c10d::Store>& store, const GroupOptions& group) {
  using Gloo = c10d::ProcessGroupGloo;
  const OutputFilter::Mute mute;
  // Gloo allows five times this to connect. Each operation brings its own.
  auto options =
      Gloo::Options::create(absl::ToChronoMilliseconds(group.timeout / 5));
  const char* interface = std::getenv("GLOO_SOCKET_IFNAME");
  options->devices = {interface != nullptr
                          ? Gloo::createDeviceForInterface(interface)
                          : Gloo::createDeviceForHostname(group.host)};
  auto gloo = c10::make_intrusive<Gloo>(store, group.rank, group.size, options);
  return {gloo.get(), [gloo](c10d::Backend* /*owned*/) {}};
}

template <typename Options>
Options Within(absl::Duration timeout) {
  Options options;
  options.timeout = absl::ToChronoMilliseconds(timeout);
  return options;
}

// Gloo takes whoever calls its port for the member that it expects. So each
// member draws a password for every other, and sends it both through the
// rendezvous and over the new connection.
void CheckPeers(c10d::Backend& gloo, c10d::Store& store,
                absl::Duration timeout) {
  constexpr int kPasswordBytes = 16;
  const int rank = gloo.getRank();
  const auto key = [](int member) {
    return absl::StrCat("passwords/", member);
  };
  std::vector<uint8_t> ours(size_t{kPasswordBytes} * gloo.getSize());
  std::random_device entropy;
  std::ranges::generate(ours, std::ref(entropy));
  store.set(key(rank), ours);

  at::Tensor sent = at::from_blob(ours.data(), {std::ssize(ours)}, at::kByte);
  at::Tensor received = at::empty_like(sent);
  std::vector<int64_t> evenly;
  gloo.alltoall_base(received, sent, evenly, evenly,
                     Within<c10d::AllToAllOptions>(timeout))
      ->wait();
  for (int peer = 0; peer < gloo.getSize(); ++peer) {
    const std::vector<uint8_t> theirs = store.get(key(peer));
    const auto password = [](const uint8_t* all, int member) {
      return std::span(all + (ptrdiff_t{member} * kPasswordBytes),
                       kPasswordBytes);
    };
    TORCH_CHECK(
        theirs.size() == ours.size() &&
            std::ranges::equal(password(theirs.data(), rank),
                               password(received.data_ptr<uint8_t>(), peer)),
        "a stranger has connected in place of rank ", peer);
  }
}

class C10dGroup final : public ProcessGroup {
 public:
  C10dGroup(std::shared_ptr<c10d::Backend> backend, absl::Duration timeout)
      : backend_(std::move(backend)), timeout_(timeout) {}

  int size() const override { return backend_->getSize(); }

  std::string backend() const override { return backend_->getBackendName(); }

  void StartSum(const at::Tensor& tensor) override {
    std::vector tensors = {tensor};
    Try([&] {
      started_.push_back(backend_->allreduce(
          tensors, Within<c10d::AllreduceOptions>(timeout_)));
    });
  }

  void StartBroadcast(const at::Tensor& tensor) override {
    std::vector tensors = {tensor};
    Try([&] {
      started_.push_back(backend_->broadcast(
          tensors, Within<c10d::BroadcastOptions>(timeout_)));
    });
  }

  absl::Status Finish() override {
    const absl::Time start = SteadyNow();
    const CoreBudget::Pause pause;
    for (const auto& work : std::exchange(started_, {}))
      Try([&] { work->wait(absl::ToChronoMilliseconds(timeout_)); });
    waited_ += SteadyNow() - start;
    return failure_;
  }

  absl::Duration waited() const override { return waited_; }

 private:
  void Try(absl::FunctionRef<void()> work) {
    if (!failure_.ok()) return;
    if (const absl::Status status = RunTorch(work); !status.ok())
      failure_ = absl::UnavailableError(status.message());
  }

  std::shared_ptr<c10d::Backend> backend_;
  absl::Duration timeout_;
  std::vector<c10::intrusive_ptr<c10d::Work>> started_;
  absl::Duration waited_;
  absl::Status failure_;
};

}  // namespace

absl::StatusOr<std::shared_ptr<ProcessGroup>> ConnectGroup(
    const GroupOptions& options, std::shared_ptr<Rendezvous> rendezvous) {
  SPAR_ASSIGN_OR_RETURN(const Device device, Device::Find(options.device));
  const c10::intrusive_ptr<c10d::Store> store =
      c10::make_intrusive<RendezvousStore>(std::move(rendezvous));
  std::shared_ptr<ProcessGroup> group;
  SPAR_RETURN_IF_ERROR(RunTorch([&] {
    std::shared_ptr<c10d::Backend> backend;
    if (device.gpu)
      backend = gpu_driver::NewNccl(device.gpu->index, store, options);
    if (!backend) {
      backend = NewGloo(store, options);
      CheckPeers(*backend, *store, options.timeout);
    }
    group = std::make_shared<C10dGroup>(std::move(backend), options.timeout);
    // It ends only if every member has come this far.
    group->StartSum(at::zeros({1}, device.tensors()));
  }));
  SPAR_RETURN_IF_ERROR(group->Finish());
  return group;
}

}  // namespace spar::net
