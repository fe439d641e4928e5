#include "net/torch/torch_trainer.h"

#include <ATen/ops/stack.h>
#include <ATen/ops/zeros_like.h>

#include <cmath>
#include <deque>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "net/torch/checkpoint.h"
#include "net/torch/gradient_pass.h"
#include "net/torch/optimizer.h"
#include "net/torch/runtime.h"

namespace spar {
namespace {

// The averaged weights get the norm statistics of about this many positions.
constexpr int kCalibrationPositions = 512;

class TorchTrainer final : public Trainer {
 public:
  TorchTrainer(Model start, const TrainerOptions& options, at::Device device,
               GradientMethod method)
      : start_(std::move(start)),
        options_(options),
        layout_(start_.architecture, start_.encoding),
        trained_(layout_.End(Parameter::Role::kScaleOrBias)),
        optimizer_(layout_, options.weight_decay),
        pass_(NewGradientPass(layout_, options, device, method)) {
    state_.weights = Borrow(layout_.Flatten(start_.tensors)).clone().to(device);
    state_.average = state_.weights.clone();
    state_.momentum = at::zeros_like(state_.weights);
    state_.squares = at::zeros_like(state_.weights);
    gradient_ = at::zeros_like(state_.weights);
  }

  int CoresFor(int positions) const override {
    return gradient_.is_cpu() ? ShardCount(positions, options_.threads) : 1;
  }

  absl::StatusOr<Losses> Step(const TrainingBatch& batch,
                              const StepOptions& options) override {
    SPAR_RETURN_IF_ERROR(CheckBatch(batch, start_.encoding, options_.weights));
    Losses losses;
    float norm = 0;
    SPAR_RETURN_IF_ERROR(RunTorch([&] {
      losses = pass_->Run(Samples::Of(batch), state_.weights, gradient_);
      norm = Trained(gradient_).norm().item<float>();
    }));
    const float total = TotalLoss(losses, options_.weights);
    if (!std::isfinite(total) || !std::isfinite(norm)) {
      return absl::AbortedError(absl::StrCat(
          "training step ", state_.steps + 1, " is not finite: its loss is ",
          total, " and its gradient's norm ", norm));
    }
    SPAR_RETURN_IF_ERROR(RunTorch([&] { Update(norm, options); }));
    Remember(batch);
    return losses;
  }

  absl::StatusOr<Model> AveragedModel() override {
    Model model = start_;
    SPAR_RETURN_IF_ERROR(RunTorch([&] {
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
    SPAR_RETURN_IF_ERROR(RunTorch([&] {
      Calibrate();
      saved = SerializeTrainingState(state_, layout_);
    }));
    return saved;
  }

  absl::Status Restore(std::string_view saved) override {
    SPAR_ASSIGN_OR_RETURN(
        state_, ParseTrainingState(saved, layout_, gradient_.device()));
    recent_.clear();
    calibrated_ = true;
    return absl::OkStatus();
  }

 private:
  at::Tensor Trained(const at::Tensor& vector) const {
    return vector.slice(0, 0, trained_);
  }

  void Update(float gradient_norm, const StepOptions& options) {
    if (gradient_norm > options_.max_gradient_norm)
      gradient_.mul_(options_.max_gradient_norm / gradient_norm);
    optimizer_.Step(gradient_, options.learning_rate, state_);
    Trained(state_.average)
        .lerp_(Trained(state_.weights), options.average_rate);
  }

  // Keeps the batch's inputs for Calibrate.
  void Remember(const TrainingBatch& batch) {
    recent_.push_back({batch.count, batch.points, batch.globals});
    while ((std::ssize(recent_) - 1) * batch.count >= kCalibrationPositions)
      recent_.pop_front();
    calibrated_ = false;
  }

  // Averaged weights do not have the average of the steps' statistics, so
  // theirs are measured on the last few batches.
  void Calibrate() {
    if (calibrated_) return;
    std::vector<at::Tensor> statistics;
    for (const Probes& inputs : recent_) {
      Samples samples;
      samples.count = inputs.count;
      samples.points = inputs.points;
      samples.globals = inputs.globals;
      pass_->Measure(samples, state_.average, gradient_);
      statistics.push_back(gradient_.slice(0, trained_).clone());
    }
    state_.average.slice(0, trained_).copy_(at::stack(statistics).mean(0));
    calibrated_ = true;
  }

  Model start_;
  TrainerOptions options_;
  ParameterLayout layout_;
  int64_t trained_;  // The vectors hold statistics from here on.
  Optimizer optimizer_;
  std::unique_ptr<GradientPass> pass_;
  TrainingState state_;
  at::Tensor gradient_;
  std::deque<Probes> recent_;
  bool calibrated_ = true;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Trainer>> MakeTorchTrainer(
    const Model& start, const TrainerOptions& options, GradientMethod method) {
  SPAR_RETURN_IF_ERROR(CheckModel(start));
  SPAR_ASSIGN_OR_RETURN(const at::Device device,
                        FindTorchDevice(options.device));
  if (method == GradientMethod::kWinograd && !device.is_cpu())
    return absl::InvalidArgumentError("the Winograd step needs the device cpu");
  if (method == GradientMethod::kWinograd && !start.encoding.has_board())
    return absl::InvalidArgumentError("the Winograd step needs a board");
  std::unique_ptr<Trainer> trainer;
  SPAR_RETURN_IF_ERROR(RunTorch([&] {
    trainer = std::make_unique<TorchTrainer>(start, options, device, method);
  }));
  return trainer;
}

absl::StatusOr<std::unique_ptr<Trainer>> Trainer::Create(
    const Model& start, const TrainerOptions& options) {
  return MakeTorchTrainer(start, options, GradientMethod::kFastest);
}

}  // namespace spar
