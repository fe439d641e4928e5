// Training in a group of two, with a thread for each member.

#include <array>
#include <memory>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/clock.h"
#include "base/status.h"
#include "base/task_group.h"
#include "benchmarks/gpu/check.h"
#include "benchmarks/random_play_batch.h"
#include "benchmarks/relative_error.h"
#include "net/training/local_rendezvous.h"
#include "net/training/torch/torch_trainer.h"

namespace spar::gpu_check {
namespace {

constexpr int kMembers = 2;
constexpr int kTimedSteps = 50;
// Both members get the same batch, so their mean gradient is that of one, but
// for the noise of bfloat16.
constexpr double kMaxUpdateError = 0.2;
constexpr double kMaxDrift = 0.01;
constexpr absl::Duration kLongestRecovery = absl::Seconds(30);

using Trainers = std::array<std::unique_ptr<net::Trainer>, kMembers>;

absl::Status OnEachMember(absl::FunctionRef<absl::Status(int rank)> work) {
  std::vector<Task> tasks(kMembers);
  for (int rank = 0; rank < kMembers; ++rank)
    tasks[rank] = [&, rank](const std::stop_token&) { return work(rank); };
  return RunTogether(tasks, {});
}

// Of the weights, since `start`.
absl::StatusOr<std::vector<float>> ChangeOf(net::Trainer& trainer,
                                            const net::Model& start) {
  SPAR_ASSIGN_OR_RETURN(const net::Model now, trainer.AveragedModel());
  std::vector<float> change;
  for (const auto& [name, tensor] : start.tensors) {
    if (tensor.shape.size() < 2) continue;
    for (size_t i = 0; i < tensor.values.size(); ++i)
      change.push_back(now.tensors.at(name).values[i] - tensor.values[i]);
  }
  return change;
}

absl::Status CompareChanges(std::string_view name, net::Trainer& one,
                            net::Trainer& other, const net::Model& start,
                            double max_error) {
  SPAR_ASSIGN_OR_RETURN(const auto ones, ChangeOf(one, start));
  SPAR_ASSIGN_OR_RETURN(const auto others, ChangeOf(other, start));
  const double error = RelativeError(ones, others);
  absl::PrintF("  %s: %.2g apart\n", name, error);
  if (error <= max_error) return absl::OkStatus();
  return absl::InternalError(absl::StrCat(name, " are too far apart"));
}

absl::Status TakeGroupSteps(net::Trainer& trainer,
                            const net::TrainingBatch& batch, int steps) {
  for (int i = 0; i < steps; ++i)
    SPAR_RETURN_IF_ERROR(trainer.Step(batch, kStep).status());
  return absl::OkStatus();
}

absl::Status CompareSpeeds(net::Trainer& alone, const Trainers& members,
                           const net::TrainingBatch& batch) {
  const absl::Time start = SteadyNow();
  SPAR_RETURN_IF_ERROR(TakeGroupSteps(alone, batch, kTimedSteps));
  const absl::Time middle = SteadyNow();
  SPAR_RETURN_IF_ERROR(OnEachMember([&](int rank) {
    return TakeGroupSteps(*members[rank], batch, kTimedSteps);
  }));
  absl::PrintF(
      "  two train %.2f times as many samples a second as one\n",
      kMembers * absl::FDivDuration(middle - start, SteadyNow() - middle));
  return absl::OkStatus();
}

// The second member takes no more steps, as if it hung.
absl::Status CheckRecovery(net::Trainer& first,
                           const net::TrainingBatch& batch) {
  SPAR_ASSIGN_OR_RETURN(const std::string before, first.Save());
  const absl::Time start = SteadyNow();
  const absl::Status broken = first.Step(batch, kStep).status();
  SPAR_ASSIGN_OR_RETURN(const std::string after, first.Save());
  if (!absl::IsUnavailable(broken) || after != before)
    return absl::InternalError("a step went ahead without one member");
  SPAR_RETURN_IF_ERROR(TakeGroupSteps(first, batch, 1));
  const absl::Duration taken = SteadyNow() - start;
  absl::PrintF("  one went on %.0f s after the other hung\n",
               absl::ToDoubleSeconds(taken));
  return taken < kLongestRecovery ? absl::OkStatus()
                                  : absl::InternalError("that is too long");
}

}  // namespace

absl::Status CheckGroup(const Setup& setup) {
  SPAR_ASSIGN_OR_RETURN(const auto gpu, net::FindGpu(setup.device));
  const std::array<std::string, kMembers> devices = {
      setup.device, !gpu              ? "cpu"
                    : gpu->index == 0 ? "cuda:1"
                                      : "cuda:0"};
  if (!net::FindGpu(devices[1]).ok()) {
    absl::PrintF("NCCL is not checked, as there is only one GPU\n");
    return absl::OkStatus();
  }
  absl::PrintF("Training on %s and %s together\n", devices[0], devices[1]);

  const net::Model start = StartingModel(setup);
  Random random(1);
  const net::TrainingBatch batch =
      RandomPlayBatch(*setup.game, setup.batch, random);
  SPAR_ASSIGN_OR_RETURN(const auto alone,
                        net::MakeTorchTrainer(start, {.device = devices[0]}));
  SPAR_RETURN_IF_ERROR(TakeGroupSteps(*alone, batch, 2));

  Trainers members;
  const auto rendezvous = std::make_shared<net::LocalRendezvous>();
  SPAR_RETURN_IF_ERROR(OnEachMember([&](int rank) -> absl::Status {
    SPAR_ASSIGN_OR_RETURN(
        members[rank], net::MakeTorchTrainer(start, {.device = devices[rank]}));
    // The other has to get this step from the first.
    if (rank == 0) SPAR_RETURN_IF_ERROR(TakeGroupSteps(*members[0], batch, 1));
    SPAR_ASSIGN_OR_RETURN(
        auto group,
        net::ConnectGroup(
            {.rank = rank, .size = kMembers, .device = devices[rank]},
            rendezvous));
    if (gpu && group->backend() != "nccl")
      return absl::InternalError(
          "this build has no NCCL, as its headers were not found");
    SPAR_RETURN_IF_ERROR(members[rank]->Join(std::move(group)));
    return TakeGroupSteps(*members[rank], batch, 1);
  }));
  SPAR_RETURN_IF_ERROR(CompareChanges("the updates of two and of one",
                                      *members[0], *alone, start,
                                      kMaxUpdateError));
  SPAR_RETURN_IF_ERROR(CompareSpeeds(*alone, members, batch));
  SPAR_RETURN_IF_ERROR(CompareChanges("the two members' weights", *members[0],
                                      *members[1], start, kMaxDrift));
  return CheckRecovery(*members[0], batch);
}

}  // namespace spar::gpu_check
