#include "learner/training/training.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/status.h"
#include "configs/run_config.h"
#include "learner/training/schedule.h"
#include "net/model/grow.h"
#include "net/model/model_file.h"
#include "net/training/backprop/samples.h"
#include "net/training/torch/torch_trainer.h"

namespace spar::learner {
namespace {

constexpr int kProbes = 32;
constexpr int64_t kHeldOutSamples = 8192;
constexpr int64_t kStepsInMeanLosses = 50;
// A step's loss is out of bounds at so many times the usual loss, or that of a
// network which knows nothing if that is more.
constexpr float kLeap = 3;

net::TrainerOptions OptionsFor(const v1::TrainingConfig& training,
                               const TrainingResources& resources) {
  net::TrainerOptions options = configs::TrainerOptionsOf(training);
  options.device = resources.device;
  options.threads = resources.threads;
  return options;
}

float IgnorantLoss(const Encoding& encoding, const net::Losses& weights) {
  const auto among = [](int choices) {
    return std::log(std::max<float>(choices, 1));
  };
  return net::TotalLoss({.policy = among(encoding.policy_size()),
                         .reply = among(encoding.policy_size()),
                         .value = among(encoding.outcomes),
                         .ownership = among(2)},
                        weights);
}

void Blend(const net::Losses& latest, float share, v1::MeanLosses& mean) {
  mean.set_policy(std::lerp(mean.policy(), latest.policy, share));
  mean.set_reply(std::lerp(mean.reply(), latest.reply, share));
  mean.set_value(std::lerp(mean.value(), latest.value, share));
  mean.set_score(std::lerp(mean.score(), latest.score, share));
  mean.set_ownership(std::lerp(mean.ownership(), latest.ownership, share));
}

// Weights on their way to infinity overflow in the actors' hands while the loss
// is still finite. Sound ones are nowhere near the limit of half precision.
absl::Status CheckWeights(const net::Model& model) {
  constexpr float kLargestHalf = 65504;
  SPAR_RETURN_IF_ERROR(net::CheckModel(model));
  const auto is_huge = [](float x) { return std::abs(x) > kLargestHalf; };
  for (const net::TensorSpec& spec :
       net::TensorSpecs(model.architecture, model.encoding)) {
    if (spec.kind != net::TensorSpec::Kind::kVariance &&
        std::ranges::any_of(model.tensors.at(spec.name).values, is_huge)) {
      return absl::OutOfRangeError(absl::StrCat(
          "tensor ", spec.name, " has a value beyond ", kLargestHalf));
    }
  }
  return absl::OkStatus();
}

}  // namespace

Training::Training(v1::Config config, const TrainingResources& resources,
                   v1::TrainingProgress progress, uint64_t seed)
    : config_(std::move(config)),
      options_(OptionsFor(config_.training(), resources)),
      random_(DeriveSeed(seed, progress.steps())),
      progress_(std::move(progress)) {}

absl::StatusOr<std::unique_ptr<Training>> Training::Resume(
    v1::Config config, const v1::Checkpoint& checkpoint,
    const TrainingResources& resources, uint64_t seed) {
  auto training = absl::WrapUnique(
      new Training(std::move(config), resources, checkpoint.progress(), seed));
  SPAR_RETURN_IF_ERROR(training->Load(checkpoint));
  if (checkpoint.trainer().empty()) training->RestartWarmUp();
  return training;
}

absl::Status Training::Load(const v1::Checkpoint& checkpoint) {
  SPAR_ASSIGN_OR_RETURN(const net::Model model,
                        net::ParseModel(checkpoint.model()));
  SPAR_RETURN_IF_ERROR(Adopt(model));
  has_stepped_ = false;
  return checkpoint.trainer().empty() ? absl::OkStatus()
                                      : trainer_->Restore(checkpoint.trainer());
}

absl::Status Training::RollBack(const v1::Checkpoint& checkpoint) {
  SPAR_RETURN_IF_ERROR(Load(checkpoint));
  divergence_ = absl::OkStatus();
  RestartWarmUp();
  const absl::MutexLock lock(mutex_);
  progress_.set_rollbacks(progress_.rollbacks() + 1);
  *progress_.mutable_losses() = checkpoint.progress().losses();
  return absl::OkStatus();
}

absl::Status Training::Adopt(const net::Model& model) {
  SPAR_ASSIGN_OR_RETURN(trainer_, net::MakeTorchTrainer(model, options_));
  under_way_.clear();
  group_started_ = false;
  architecture_ = model.architecture;
  flops_per_batch_ = net::kEvaluationsPerSample *
                     net::EvaluationFlops(architecture_, model.encoding) *
                     config_.training().batch_size();
  ignorant_loss_ = IgnorantLoss(model.encoding, options_.weights);
  const absl::MutexLock lock(mutex_);
  progress_.set_blocks(architecture_.blocks);
  progress_.set_channels(architecture_.channels);
  return absl::OkStatus();
}

void Training::Spend(double positions) {
  const absl::MutexLock lock(mutex_);
  progress_.set_spent_positions(positions);
}

void Training::RestartWarmUp() {
  const absl::MutexLock lock(mutex_);
  progress_.set_stage_start(progress_.steps());
}

bool Training::MayStep(int64_t trainable) const {
  return SpentAfterStep(config_, progress().spent_positions(), trainable)
      .has_value();
}

absl::Status Training::Regroup() {
  std::shared_ptr<net::ProcessGroup> group =
      pool_ != nullptr ? pool_->CurrentGroup() : nullptr;
  if (group == group_ && (group == nullptr || group_started_))
    return absl::OkStatus();
  SPAR_RETURN_IF_ERROR(CollectAllBut(0));
  SetGroup(std::move(group));
  if (group_ != nullptr) {
    v1::TrainerOrder order;
    *order.mutable_start() = configs::StageOf(architecture_);
    pool_->Order(order);
  }
  group_started_ = true;
  return LeaveIfBroken(trainer_->Join(group_));
}

absl::Status Training::DismissTrainers() {
  pool_->Close();
  return Regroup();
}

void Training::SetGroup(std::shared_ptr<net::ProcessGroup> group) {
  if (group_ != nullptr && group_ != group) awaited_ += group_->waited();
  group_ = std::move(group);
  processes_ = group_ != nullptr ? group_->size() : 1;
}

// A group that breaks is no fault of the run's.
absl::Status Training::LeaveIfBroken(absl::Status status) {
  if (group_ == nullptr || !absl::IsUnavailable(status)) return status;
  SetGroup(nullptr);
  pool_->Disband();
  return absl::OkStatus();
}

double Training::seconds_awaiting_trainers() const {
  return absl::ToDoubleSeconds(
      awaited_ + (group_ != nullptr ? group_->waited() : absl::ZeroDuration()));
}

absl::Status Training::Step(const ReplayWindow& window, double budget_used) {
  SPAR_RETURN_IF_ERROR(Regroup());
  const v1::TrainingConfig& settings = config_.training();
  const v1::TrainingProgress before = progress();
  const int batches = processes_;
  const net::StepOptions options{
      .learning_rate =
          rate_share_ * LearningRate(settings, before, budget_used, batches),
      .average_rate = AverageRate(settings, BatchesOf(before), batches)};
  if (group_ != nullptr) {
    v1::TrainerOrder order;
    order.mutable_step()->set_learning_rate(options.learning_rate);
    order.mutable_step()->set_average_rate(options.average_rate);
    pool_->Order(order);
  }
  if (absl::Status status = trainer_->Submit(
          window.Sample(settings.batch_size(), random_), options);
      !status.ok())
    return LeaveIfBroken(std::move(status));
  under_way_.push_back(before.steps() - before.stage_start() + 1);
  SPAR_RETURN_IF_ERROR(CollectAllBut(trainer_->depth() - 1));
  has_stepped_ = true;

  const absl::MutexLock lock(mutex_);
  progress_.set_steps(before.steps() + 1);
  progress_.set_trainers_batches(before.trainers_batches() + batches - 1);
  progress_.set_samples(before.samples() + (batches * settings.batch_size()));
  progress_.set_flops(before.flops() + (batches * flops_per_batch_));
  progress_.set_learning_rate(options.learning_rate);
  return absl::OkStatus();
}

absl::Status Training::MeasureOn(const ReplayWindow& held_out) {
  SPAR_RETURN_IF_ERROR(divergence_);
  SPAR_RETURN_IF_ERROR(CollectAllBut(0));
  const int batch_size = config_.training().batch_size();
  const int64_t positions = std::min(kHeldOutSamples, 2 * held_out.positions());
  Random random(0);
  v1::MeanLosses mean;
  for (int64_t batch = 0; batch * batch_size < positions; ++batch) {
    SPAR_ASSIGN_OR_RETURN(
        const net::Losses losses,
        trainer_->Evaluate(held_out.Sample(batch_size, random)));
    Blend(losses, 1 / static_cast<float>(batch + 1), mean);
  }
  const absl::MutexLock lock(mutex_);
  *progress_.mutable_held_out_losses() = mean;
  return absl::OkStatus();
}

absl::Status Training::CollectAllBut(int steps) {
  while (std::ssize(under_way_) > steps) {
    const float share = 1.F / std::min(under_way_.front(), kStepsInMeanLosses);
    under_way_.pop_front();
    const absl::StatusOr<net::Losses> losses = trainer_->Collect();
    absl::Status status = losses.ok() ? CheckLosses(*losses) : losses.status();
    if (absl::IsAborted(status)) divergence_ = status;
    SPAR_RETURN_IF_ERROR(status);
    const absl::MutexLock lock(mutex_);
    Blend(*losses, share, *progress_.mutable_losses());
  }
  return absl::OkStatus();
}

absl::Status Training::CheckLosses(const net::Losses& losses) const {
  const v1::MeanLosses mean = progress().losses();
  const float usual = net::TotalLoss({mean.policy(), mean.reply(), mean.value(),
                                      mean.score(), mean.ownership()},
                                     options_.weights);
  const float loss = net::TotalLoss(losses, options_.weights);
  if (usual == 0 || loss <= kLeap * std::max(usual, ignorant_loss_))
    return absl::OkStatus();
  return absl::AbortedError(
      absl::StrFormat("the loss leapt from %.3g to %.3g", usual, loss));
}

absl::Status Training::Grow(const net::Architecture& larger) {
  SPAR_ASSIGN_OR_RETURN(const net::Model model, SoundAverage());
  SPAR_ASSIGN_OR_RETURN(const net::Model grown,
                        net::GrowModel(model, larger, random_));
  SPAR_RETURN_IF_ERROR(Adopt(grown));
  RestartWarmUp();
  return absl::OkStatus();
}

absl::StatusOr<net::Model> Training::SoundAverage() {
  SPAR_RETURN_IF_ERROR(divergence_);
  SPAR_RETURN_IF_ERROR(CollectAllBut(0));
  SPAR_ASSIGN_OR_RETURN(net::Model model, trainer_->AveragedModel());
  const absl::Status bounds =
      has_stepped_ ? CheckWeights(model) : absl::OkStatus();
  if (bounds.ok()) return model;
  divergence_ = absl::AbortedError(absl::StrCat(
      "after training step ", progress().steps(), ", ", bounds.message()));
  return divergence_;
}

absl::StatusOr<net::Model> Training::Snapshot(const ReplayWindow& window) {
  SPAR_ASSIGN_OR_RETURN(net::Model model, SoundAverage());
  if (window.positions() > 0) {
    net::TrainingBatch batch = window.Sample(kProbes, random_);
    model.probes = {.count = batch.count,
                    .points = std::move(batch.points),
                    .globals = std::move(batch.globals)};
  }
  return model;
}

absl::StatusOr<std::string> Training::SaveTrainer() {
  SPAR_RETURN_IF_ERROR(CollectAllBut(0));
  return trainer_->Save();
}

v1::TrainingProgress Training::progress() const {
  const absl::MutexLock lock(mutex_);
  return progress_;
}

}  // namespace spar::learner
