// Changes the network again and again beside training and self-play, as a run
// does, and watches the device's memory.

#include <algorithm>
#include <atomic>
#include <functional>
#include <stop_token>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/synchronization/mutex.h"
#include "base/status.h"
#include "base/task_group.h"
#include "benchmarks/gpu/check.h"
#include "benchmarks/random_play_batch.h"
#include "net/backends/select/probing.h"
#include "net/training/torch/torch_trainer.h"
#include "search/self_play.h"

namespace spar::gpu_check {
namespace {

constexpr int kStepsToPublish = 4;

template <typename T>
class Latest {
 public:
  void Set(std::shared_ptr<const T> value) {
    const absl::MutexLock lock(mutex_);
    value_.swap(value);
  }
  std::shared_ptr<const T> Get() const {
    const absl::MutexLock lock(mutex_);
    return value_;
  }

 private:
  mutable absl::Mutex mutex_;
  std::shared_ptr<const T> value_ ABSL_GUARDED_BY(mutex_);
};

int64_t BytesOf(const net::Model& model) {
  int64_t bytes = 0;
  for (const auto& [name, tensor] : model.tensors)
    bytes += std::ssize(tensor.values) * int64_t{sizeof(float)};
  return bytes;
}

class NetworkChanges {
 public:
  explicit NetworkChanges(const Setup& setup) : setup_(setup) {
    Random random(1);
    batch_ = RandomPlayBatch(*setup.game, setup.batch, random);
    positions_ = RandomPlayBatch(*setup.game, 32, random);
    model_.Set(std::make_shared<net::Model>(StartingModel(setup)));
  }

  absl::Status Run() {
    SPAR_ASSIGN_OR_RETURN(auto first, RecordedNetwork(setup_, *model_.Get()));
    backend_ = first->NewBackend();
    network_.Set(std::move(first));
    std::stop_source done;
    const Task watch = [&](const std::stop_token& stop) {
      absl::Status status = Watch(stop);
      done.request_stop();
      return status;
    };
    return RunTogether({watch, std::bind_front(&NetworkChanges::Train, this),
                        std::bind_front(&NetworkChanges::Play, this)},
                       done.get_token());
  }

 private:
  absl::Status Train(const std::stop_token& stop) {
    SPAR_ASSIGN_OR_RETURN(
        const auto trainer,
        net::MakeTorchTrainer(*model_.Get(), {.device = setup_.device},
                              net::GradientMethod::kFastest,
                              net::Execution::kRecorded));
    while (!stop.stop_requested()) {
      for (int i = 0; i < kStepsToPublish; ++i, ++steps_)
        SPAR_RETURN_IF_ERROR(trainer->Step(batch_, kStep).status());
      SPAR_ASSIGN_OR_RETURN(net::Model model, trainer->AveragedModel());
      model_.Set(std::make_shared<net::Model>(std::move(model)));
    }
    return absl::OkStatus();
  }

  absl::Status Play(const std::stop_token& stop) {
    std::shared_ptr<const net::Network> current = network_.Get();
    search::SelfPlay play(setup_.game, {.parallel_games = setup_.games},
                          *current, 1);
    while (!stop.stop_requested()) {
      if (auto latest = network_.Get(); latest != current) {
        SPAR_RETURN_IF_ERROR(play.SetNetwork(*latest));
        current = std::move(latest);
      }
      SPAR_RETURN_IF_ERROR(play.Step().status());
    }
    return absl::OkStatus();
  }

  absl::Status Change(int times, const std::stop_token& stop) {
    net::Answers answers(setup_.game->encoding(), positions_.count);
    for (int i = 0; i < times; ++i) {
      if (stop.stop_requested()) return absl::CancelledError("stopped");
      in_use_ = model_.Get();
      SPAR_ASSIGN_OR_RETURN(auto network, RecordedNetwork(setup_, *in_use_));
      if (!backend_->TakeWeights(*network))
        return absl::InternalError("the backend did not take new weights");
      network_.Set(std::move(network));
      SPAR_RETURN_IF_ERROR(backend_->Evaluate(
          {positions_.count, positions_.points, positions_.globals},
          answers.room()));
    }
    return absl::OkStatus();
  }

  // Records graphs for another architecture and destroys them, as growth and a
  // rollback do.
  absl::Status RecordAndDestroy() const {
    Setup other = setup_;
    other.architecture.value_hidden += net::kChannelMultiple;
    const net::Model model = StartingModel(other);
    SPAR_ASSIGN_OR_RETURN(const auto network, RecordedNetwork(other, model));
    SPAR_ASSIGN_OR_RETURN(const auto trainer,
                          net::MakeTorchTrainer(model, {.device = other.device},
                                                net::GradientMethod::kFastest,
                                                net::Execution::kRecorded));
    SPAR_RETURN_IF_ERROR(trainer->Step(batch_, kStep).status());
    return net::Ask(*network, model.encoding,
                    net::ProbesFor(model, model.encoding, other.batch))
        .status();
  }

  // Goes on until training has begun and no more graphs are recorded.
  absl::Status Settle(const std::stop_token& stop) {
    constexpr int kChanges = 25;
    constexpr int kMostRoundsWithGraphs = 20;
    int64_t graphs = -1;
    for (int rounds = 0; rounds < kMostRoundsWithGraphs;) {
      SPAR_RETURN_IF_ERROR(Change(kChanges, stop));
      SPAR_ASSIGN_OR_RETURN(const net::DeviceUsage now,
                            net::UsageOf(setup_.device));
      if (std::exchange(graphs, now.graphs) != now.graphs) {
        ++rounds;
      } else if (steps_ > 2 * kStepsToPublish) {
        break;
      }
    }
    return absl::OkStatus();
  }

  absl::Status Watch(const std::stop_token& stop) {
    constexpr int kArchitectures = 4;
    // Of rare sizes of batch, which may yet come up.
    constexpr int kLateGraphs = 8;
    constexpr int64_t kLeeway = 32 << 20;
    // For a few more of cuBLAS's workspaces. Graphs that stayed take far more.
    constexpr int64_t kArchitectureLeeway = 256 << 20;
    SPAR_RETURN_IF_ERROR(RecordAndDestroy());
    SPAR_RETURN_IF_ERROR(Settle(stop));
    SPAR_RETURN_IF_ERROR(RecordAndDestroy());

    const int64_t first_step = steps_;
    SPAR_ASSIGN_OR_RETURN(const net::DeviceUsage before,
                          net::UsageOf(setup_.device));
    SPAR_RETURN_IF_ERROR(Change(setup_.changes, stop));
    SPAR_ASSIGN_OR_RETURN(const net::DeviceUsage changed,
                          net::UsageOf(setup_.device));
    for (int i = 0; i < kArchitectures; ++i)
      SPAR_RETURN_IF_ERROR(RecordAndDestroy());
    SPAR_ASSIGN_OR_RETURN(const net::DeviceUsage after,
                          net::UsageOf(setup_.device));

    const int64_t graphs = changed.graphs - before.graphs;
    absl::PrintF(
        "%d changes of network beside %d training steps, and then %d other "
        "architectures\n  memory: %d MiB before, %d MiB after the changes, %d "
        "MiB at the end\n  graphs recorded during the changes: %d\n",
        setup_.changes, steps_ - first_step, kArchitectures, before.bytes >> 20,
        changed.bytes >> 20, after.bytes >> 20, graphs);
    SPAR_RETURN_IF_ERROR(CompareOutputs(*backend_, *in_use_, positions_));
    if (graphs > kLateGraphs)
      return absl::InternalError("new weights cause new graphs");
    // Weights in half precision take four times this.
    const int64_t leak = setup_.changes * BytesOf(*in_use_) / 8;
    if (changed.bytes - before.bytes > std::max(leak, kLeeway))
      return absl::InternalError("memory grows with each network");
    if (after.bytes - changed.bytes > kArchitectureLeeway)
      return absl::InternalError("graphs do not give their memory back");
    return absl::OkStatus();
  }

  const Setup& setup_;
  net::TrainingBatch batch_;
  net::TrainingBatch positions_;
  Latest<net::Model> model_;
  Latest<net::Network> network_;
  std::atomic<int64_t> steps_ = 0;
  std::unique_ptr<net::Backend> backend_;
  std::shared_ptr<const net::Model> in_use_;  // By that backend.
};

}  // namespace

absl::Status CheckMemory(const Setup& setup) {
  return NetworkChanges(setup).Run();
}

}  // namespace spar::gpu_check
