#include "net/training/torch/torch_trainer.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>
#include <ATen/ops/zeros_like.h>

#include <array>
#include <deque>
#include <map>
#include <utility>
#include <vector>

#include "absl/log/check.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "net/backends/torch/runtime.h"
#include "net/training/backprop/samples.h"
#include "net/training/torch/batch_staging.h"
#include "net/training/torch/checkpoint.h"
#include "net/training/torch/gradient_exchange.h"
#include "net/training/torch/gradient_pass.h"
#include "net/training/torch/optimizer.h"

namespace spar::net {
namespace {

// The averaged weights get the norm statistics of about this many positions.
constexpr int kCalibrationPositions = 512;

// What the device tells of a step.
struct StepReport {
  Losses losses;
  float gradient_norm;
  float applied;  // 1, or 0 if the step was not finite.
};

class TorchTrainer final : public Trainer {
 public:
  TorchTrainer(Model start, const TrainerOptions& options, Device device,
               GradientMethod method, Execution execution)
      : start_(std::move(start)),
        options_(options),
        device_(std::move(device)),
        recorded_(device_.Records(execution)),
        layout_(start_.architecture, start_.encoding),
        trained_(layout_.End(Parameter::Role::kScaleOrBias)),
        optimizer_(layout_, options.weight_decay, options.rule),
        // Training waits for games, so it cannot starve self-play for long.
        // Self-play never waits, and could starve training for good.
        stream_(device_.NewStream(Stream::Priority::kHigh)) {
    for (at::Tensor& report : host_reports_)
      report = stream_->HostMemory(sizeof(StepReport)).view(at::kFloat);
    stream_->Run([&] {
      pass_ = NewGradientPass(layout_, options, device_, method);
      state_.weights =
          Borrow(layout_.Flatten(start_.tensors)).clone().to(device_.tensors());
      state_.average = state_.weights.clone();
      state_.momentum = at::zeros_like(state_.weights);
      state_.squares = at::zeros_like(state_.weights);
      gradient_ = at::zeros_like(state_.weights);
      report_ = at::zeros(host_reports_[0].sizes(), gradient_.options());
    });
  }

  int CoresFor(int positions) const override {
    return device_.gpu ? 1 : ShardCount(positions, options_.threads);
  }

  int depth() const override {
    return recorded_ && group_ == nullptr ? BatchStaging::kSlots : 1;
  }

  absl::Status Submit(const TrainingBatch& batch,
                      const StepOptions& options) override {
    SPAR_RETURN_IF_ERROR(failure_);
    CHECK_LT(std::ssize(under_way_), depth());
    SPAR_RETURN_IF_ERROR(CheckBatch(batch, start_.encoding, options_.weights));
    const int slot = under_way_.empty() ? 0 : 1 - under_way_.back().slot;
    const Optimizer::Rates rates =
        optimizer_.RatesFor(options, state_.steps + std::ssize(under_way_) + 1);
    absl::Status shared;
    SPAR_RETURN_IF_ERROR(OnStream([&] {
      const BatchStaging& staging = StagingFor(batch.count);
      staging.Upload(batch, rates, slot);
      const auto step = [&] { StepAlone(staging); };
      if (group_ != nullptr) {
        shared = StepInGroup(staging);
      } else {
        recorded_ ? stream_->Replay(batch.count, step) : step();
      }
      host_reports_[slot].copy_(report_, /*non_blocking=*/true);
      stream_->Mark(slot);
    }));
    if (!shared.ok()) {
      group_ = nullptr;
      return shared;
    }
    under_way_.push_back({slot, {batch.count, batch.points, batch.globals}});
    return absl::OkStatus();
  }

  absl::StatusOr<Losses> Collect() override {
    SPAR_RETURN_IF_ERROR(failure_);
    CHECK(!under_way_.empty());
    StepUnderWay step = std::move(under_way_.front());
    under_way_.pop_front();
    SPAR_RETURN_IF_ERROR(OnStream([&] { stream_->Await(step.slot); }));
    const auto& report =
        *static_cast<const StepReport*>(host_reports_[step.slot].data_ptr());
    if (report.applied == 0) {
      return absl::AbortedError(absl::StrCat(
          "training step ", state_.steps + 1, " is not finite: its loss is ",
          TotalLoss(report.losses, options_.weights),
          " and its gradient's norm ", report.gradient_norm));
    }
    ++state_.steps;
    Remember(std::move(step.inputs));
    return report.losses;
  }

  absl::Status Join(std::shared_ptr<ProcessGroup> group) override {
    CHECK(under_way_.empty());
    group_ = nullptr;
    if (group == nullptr) return absl::OkStatus();
    absl::Status shared;
    SPAR_RETURN_IF_ERROR(OnStream([&] {
      const at::Tensor steps = at::tensor(state_.steps).to(device_.tensors());
      for (const at::Tensor& part : {steps, state_.weights, state_.average,
                                     state_.momentum, state_.squares})
        group->StartBroadcast(part);
      shared = group->Finish();
      if (shared.ok()) state_.steps = steps.item<int64_t>();
    }));
    if (shared.ok()) group_ = std::move(group);
    return shared;
  }

  absl::StatusOr<Losses> Evaluate(const TrainingBatch& batch) override {
    CHECK(under_way_.empty());
    SPAR_RETURN_IF_ERROR(CheckBatch(batch, start_.encoding, options_.weights));
    Losses losses;
    SPAR_RETURN_IF_ERROR(OnStream([&] {
      const BatchStaging& staging = StagingFor(batch.count);
      staging.Upload(batch, /*rates=*/{}, /*slot=*/0);
      const at::Tensor vector =
          pass_->Run(staging.batch(), state_.average, gradient_, nullptr).cpu();
      losses = *static_cast<const Losses*>(vector.data_ptr());
    }));
    return losses;
  }

  absl::StatusOr<Model> AveragedModel() override {
    Model model = start_;
    SPAR_RETURN_IF_ERROR(OnStream([&] {
      Calibrate();
      const at::Tensor average = state_.average.cpu();
      NamedTensors tensors = layout_.Split(ValuesOf(average));
      for (auto& [name, tensor] : model.tensors)
        tensor = std::move(tensors.at(name));
    }));
    return model;
  }

  absl::StatusOr<std::string> Save() override {
    std::string saved;
    SPAR_RETURN_IF_ERROR(OnStream([&] {
      Calibrate();
      saved = SerializeTrainingState(state_, layout_);
    }));
    return saved;
  }

  absl::Status Restore(std::string_view saved) override {
    SPAR_ASSIGN_OR_RETURN(const TrainingState stored,
                          ParseTrainingState(saved, layout_));
    recent_.clear();
    calibrated_ = true;
    state_.steps = stored.steps;
    // In place, as a graph may hold the addresses.
    return OnStream([&] {
      state_.weights.copy_(stored.weights);
      state_.average.copy_(stored.average);
      state_.momentum.copy_(stored.momentum);
      state_.squares.copy_(stored.squares);
    });
  }

 private:
  struct StepUnderWay {
    int slot;
    Probes inputs;
  };

  absl::Status OnStream(Stream::Work work) {
    if (failure_.ok()) failure_ = RunTorch([&] { stream_->Run(work); });
    return failure_;
  }

  const BatchStaging& StagingFor(int count) {
    return stagings_
        .try_emplace(count, start_.encoding, options_.weights, count,
                     device_.tensors(), *stream_)
        .first->second;
  }

  void StepAlone(const BatchStaging& staging) const {
    Update(staging,
           pass_->Run(staging.batch(), state_.weights, gradient_, nullptr));
  }

  // This is no graph, as the host must see the exchange succeed before the
  // weights may change.
  absl::Status StepInGroup(const BatchStaging& staging) const {
    GradientExchange exchange(layout_, gradient_, *group_);
    const at::Tensor losses =
        pass_->Run(staging.batch(), state_.weights, gradient_,
                   [&](int block) { exchange.BlockDone(block); });
    SPAR_RETURN_IF_ERROR(exchange.Finish(losses));
    Update(staging, losses);
    return absl::OkStatus();
  }

  // A graph cannot branch, so a step that is not finite is taken too, with a
  // gradient that is made finite and with every rate at zero.
  void Update(const BatchStaging& staging, const at::Tensor& losses) const {
    const at::Tensor gradient = gradient_.slice(0, 0, trained_);
    const at::Tensor norm = gradient.norm().unsqueeze(0);
    const at::Tensor finite = losses.sum().add(norm).isfinite().to(at::kFloat);
    const at::Tensor excess =
        norm.div(options_.max_gradient_norm).clamp_min_(1);
    gradient.div_(excess).nan_to_num_(/*nan=*/0, /*posinf=*/0, /*neginf=*/0);
    optimizer_.Step(gradient_, staging.rates().mul(finite), state_);
    report_.copy_(at::cat({losses, norm, finite}));
  }

  // Keeps the batch's inputs for Calibrate.
  void Remember(Probes inputs) {
    const int count = inputs.count;
    recent_.push_back(std::move(inputs));
    while ((std::ssize(recent_) - 1) * count >= kCalibrationPositions)
      recent_.pop_front();
    calibrated_ = false;
  }

  // Averaged weights do not have the average of the steps' statistics, so
  // theirs are measured on the last few batches.
  void Calibrate() {
    CHECK(under_way_.empty());
    if (calibrated_) return;
    std::vector<at::Tensor> statistics;
    for (const Probes& inputs : recent_) {
      const auto rows = [&](const at::Tensor& flat) {
        return flat.view({inputs.count, flat.numel() / inputs.count})
            .to(gradient_.device());
      };
      pass_->Measure({{"points", rows(Borrow(inputs.points))},
                      {"globals", rows(Borrow(inputs.globals))}},
                     state_.average, gradient_);
      statistics.push_back(gradient_.slice(0, trained_).clone());
    }
    state_.average.slice(0, trained_).copy_(at::stack(statistics).mean(0));
    calibrated_ = true;
  }

  Model start_;
  TrainerOptions options_;
  Device device_;
  bool recorded_;
  ParameterLayout layout_;
  int64_t trained_;  // The vectors hold statistics from here on.
  Optimizer optimizer_;
  std::unique_ptr<GradientPass> pass_;
  std::shared_ptr<ProcessGroup> group_;
  TrainingState state_;
  at::Tensor gradient_;
  at::Tensor report_;
  std::array<at::Tensor, BatchStaging::kSlots> host_reports_;
  std::map<int, BatchStaging> stagings_;  // By the size of the batch.
  std::deque<StepUnderWay> under_way_;
  std::deque<Probes> recent_;
  bool calibrated_ = true;
  absl::Status failure_;
  // Last, so that its work has ended before the tensors go.
  std::unique_ptr<Stream> stream_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Trainer>> MakeTorchTrainer(
    const Model& start, const TrainerOptions& options, GradientMethod method,
    Execution execution) {
  SPAR_RETURN_IF_ERROR(CheckModel(start));
  SPAR_ASSIGN_OR_RETURN(const Device device, Device::Find(options.device));
  if (method == GradientMethod::kWinograd && device.gpu)
    return absl::InvalidArgumentError("the Winograd step needs the device cpu");
  const bool mlp = start.architecture.IsMlpFor(start.encoding);
  if (method == GradientMethod::kWinograd && mlp)
    return absl::InvalidArgumentError(
        "the Winograd step needs a board, and no MLP");
  if (method == GradientMethod::kSparse && (device.gpu || !mlp))
    return absl::InvalidArgumentError("the sparse step needs an MLP on a CPU");
  std::unique_ptr<Trainer> trainer;
  SPAR_RETURN_IF_ERROR(RunTorch([&] {
    trainer = std::make_unique<TorchTrainer>(start, options, device, method,
                                             execution);
  }));
  return trainer;
}

}  // namespace spar::net
