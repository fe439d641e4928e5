#include "trainer/trainer.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/clock.h"
#include "base/random.h"
#include "base/status.h"
#include "base/task_group.h"
#include "configs/run_config.h"
#include "games/registry.h"
#include "net/training/process_group.h"
#include "net/training/torch/torch_trainer.h"
#include "rpc/connection.h"

namespace spar::trainer {
namespace {

using Order = v1::TrainerOrder;

// A call of Train lasts for hours, so others show that the trainer is alive.
constexpr absl::Duration kHeartbeat = absl::Seconds(2);

// Each attempt of a trainer that is out of reach or far too slow keeps the
// others from their work, so its attempts become rare.
constexpr absl::Duration kFirstRest = absl::Seconds(2);
constexpr absl::Duration kLongestRest = absl::Minutes(10);
constexpr int kRestGrowth = 4;
constexpr int kStepsToProve = 3;

class LearnersRendezvous final : public net::Rendezvous {
 public:
  LearnersRendezvous(rpc::Connection& learner, std::stop_token stop)
      : learner_(learner), stop_(std::move(stop)) {}

  absl::Status Set(const std::string& key, const std::string& value) override {
    v1::RendezvousRequest request;
    request.set_key(key);
    request.set_value(value);
    return learner_.Rendezvous(std::move(request), stop_).status();
  }

  absl::StatusOr<std::string> Await(const std::string& key) override {
    v1::RendezvousRequest request;
    request.set_key(key);
    SPAR_ASSIGN_OR_RETURN(const v1::RendezvousReply reply,
                          learner_.Rendezvous(std::move(request), stop_));
    return reply.value();
  }

 private:
  rpc::Connection& learner_;
  const std::stop_token stop_;
};

void Append(const Order::Samples& samples, net::TrainingBatch& batch) {
  const auto append = [](const auto& more, auto& values) {
    values.insert(values.end(), more.begin(), more.end());
  };
  batch.count += static_cast<int>(samples.count());
  append(samples.points(), batch.points);
  append(samples.globals(), batch.globals);
  append(samples.policy(), batch.policy);
  append(samples.reply(), batch.reply);
  append(samples.outcomes(), batch.outcomes);
  append(samples.score(), batch.score);
  append(samples.ownership(), batch.ownership);
}

class Worker {
 public:
  Worker(const WorkerOptions& options, CoreBudget& budget)
      : options_(options),
        budget_(budget),
        learner_(options.learner, v1::ROLE_TRAINER, options.log,
                 options.credentials, options.counts),
        random_(learner_.worker_id()) {}

  absl::Status Run(const std::stop_token& stop) {
    SPAR_ASSIGN_OR_RETURN(gpu_, net::FindGpu(options_.device));
    learner_.SetBackend(gpu_ ? gpu_->name : "cpu");
    SPAR_ASSIGN_OR_RETURN(const v1::Config config, learner_.Join(stop));
    SPAR_ASSIGN_OR_RETURN(game_, MakeGame(config.game()));
    return RunTogether({std::bind_front(&Worker::JoinGroups, this),
                        std::bind_front(&Worker::KeepInTouch, this)},
                       stop);
  }

 private:
  absl::Status KeepInTouch(const std::stop_token& stop) {
    while (SleepFor(kHeartbeat, stop))
      SPAR_RETURN_IF_ERROR(learner_.Join(stop).status());
    return absl::OkStatus();
  }

  absl::Status JoinGroups(const std::stop_token& stop) {
    absl::Status work;
    const auto follow = [&](rpc::Connection::NextOrder next) {
      if (work.ok()) work = TakePart(next, stop);
    };
    while (work.ok() && SleepFor(Rest(), stop))
      SPAR_RETURN_IF_ERROR(learner_.Train(gpu_ ? gpu_->id : "", follow, stop));
    return work;
  }

  // A trainer that has proved itself is not blamed for the next failure.
  absl::Duration Rest() {
    if (failures_ < 2) return absl::ZeroDuration();
    return std::min(kFirstRest * std::pow(kRestGrowth, failures_ - 2),
                    kLongestRest) *
           (0.5 + random_.Uniform());
  }

  // In one group. Only a fault of this process is an error.
  absl::Status TakePart(rpc::Connection::NextOrder next,
                        const std::stop_token& stop) {
    const std::optional<Order> first = next();
    if (!first) return absl::OkStatus();
    const Order::Invitation& invitation = first->invitation();
    const auto group =
        net::ConnectGroup({.rank = static_cast<int>(invitation.rank()),
                           .size = static_cast<int>(invitation.size()),
                           .host = invitation.host(),
                           .device = options_.device},
                          std::make_shared<LearnersRendezvous>(learner_, stop));
    if (stop.stop_requested()) return absl::OkStatus();
    if (!group.ok()) {
      ++failures_;
      options_.log(absl::StrCat("cannot connect to the other trainers from ",
                                invitation.host(), ": ",
                                group.status().message()));
      return absl::OkStatus();
    }
    ++options_.counts->groups_joined;
    options_.log(absl::StrFormat("training as one of %d processes, through %s",
                                 invitation.size(), (*group)->backend()));
    absl::Status status = Follow(next, *group, invitation.training());
    if (trainer_ != nullptr) status.Update(trainer_->Join(nullptr));
    if (!absl::IsUnavailable(status)) return status;
    ++failures_;
    if (!stop.stop_requested())
      options_.log("a process has left the training, or is too slow for it");
    return absl::OkStatus();
  }

  absl::Status Follow(rpc::Connection::NextOrder next,
                      const std::shared_ptr<net::ProcessGroup>& group,
                      const v1::TrainingConfig& training) {
    net::TrainingBatch batch;
    int steps = 0;
    while (const std::optional<Order> order = next()) {
      if (order->has_start()) {
        batch = {};
        SPAR_RETURN_IF_ERROR(PrepareTrainer(order->start(), training));
        SPAR_RETURN_IF_ERROR(trainer_->Join(group));
      } else if (order->has_samples()) {
        Append(order->samples(), batch);
      } else if (order->has_step() && trainer_ != nullptr) {
        SPAR_RETURN_IF_ERROR(
            Step(*trainer_, std::exchange(batch, {}), order->step()));
        if (++steps == kStepsToProve) failures_ = 0;
      }
    }
    return absl::OkStatus();
  }

  // One that suits is kept, as a trainer's first step is slow.
  absl::Status PrepareTrainer(const v1::NetworkStage& size,
                              const v1::TrainingConfig& training) {
    const std::string settings =
        size.SerializeAsString() + training.SerializeAsString();
    if (std::exchange(settings_, settings) == settings) return absl::OkStatus();
    trainer_.reset();
    const net::Architecture architecture = configs::ArchitectureOf(size);
    SPAR_RETURN_IF_ERROR(net::CheckArchitecture(architecture));
    net::TrainerOptions options = configs::TrainerOptionsOf(training);
    options.device = options_.device;
    options.threads = budget_.cores();
    SPAR_ASSIGN_OR_RETURN(
        trainer_,
        net::MakeTorchTrainer(net::NewModel(game_->name(), game_->encoding(),
                                            architecture, random_),
                              options));
    return absl::OkStatus();
  }

  absl::Status Step(net::Trainer& trainer, const net::TrainingBatch& batch,
                    const Order::Step& step) {
    const CoreBudget::Lease cores(budget_, CoreBudget::Priority::kUrgent,
                                  trainer.CoresFor(batch.count));
    absl::Status status =
        trainer
            .Step(batch, {.learning_rate = step.learning_rate(),
                          .average_rate = step.average_rate()})
            .status();
    if (status.ok()) ++options_.counts->steps;
    // The learner sees a divergence too, and starts us afresh.
    return absl::IsAborted(status) ? absl::OkStatus() : status;
  }

  const WorkerOptions& options_;
  CoreBudget& budget_;
  rpc::Connection learner_;
  Random random_;
  std::optional<net::Gpu> gpu_;
  std::shared_ptr<const Game> game_;
  std::unique_ptr<net::Trainer> trainer_;
  std::string settings_;  // That it was made for.
  int failures_ = 1;      // Groups in a row. A newcomer is suspect already.
};

}  // namespace

absl::Status RunTrainer(const WorkerOptions& options, CoreBudget& budget,
                        const std::stop_token& stop) {
  absl::Status status = Worker(options, budget).Run(stop);
  return absl::IsCancelled(status) ? absl::OkStatus() : status;
}

}  // namespace spar::trainer
