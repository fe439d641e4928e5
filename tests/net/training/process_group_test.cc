// Each member is a thread here. tests/system/ has groups of processes.

#include "net/training/process_group.h"

#include <gmock/gmock.h>

#include <future>
#include <memory>
#include <vector>

#include "net/training/local_rendezvous.h"
#include "net/training/torch/torch_trainer.h"
#include "tests/net/training/made_up_training.h"

namespace spar::net {
namespace {

constexpr StepOptions kGroupStep{.learning_rate = 0.01F, .average_rate = 1};

// Its sums leave a tensor as it was when they started.
class SoloGroup final : public ProcessGroup {
 public:
  int size() const override { return 1; }
  std::string backend() const override { return "none"; }
  void StartSum(const at::Tensor& /*tensor*/) override { ++sums; }
  void StartBroadcast(const at::Tensor& /*tensor*/) override {}
  absl::Status Finish() override { return absl::OkStatus(); }
  absl::Duration waited() const override { return {}; }

  int sums = 0;
};

class GroupOfTwo : public testing::Test {
 protected:
  static auto Connect(int rank, const std::shared_ptr<Rendezvous>& rendezvous) {
    return std::async(std::launch::async, [=] {
      return ConnectGroup(
          {.rank = rank, .size = 2, .timeout = absl::Minutes(1)}, rendezvous);
    });
  }

  std::unique_ptr<Trainer> NewMember() const {
    return Must(MakeTorchTrainer(model_, {.device = "cpu"}));
  }

  void JoinBoth(Trainer& first, Trainer& second) {
    auto other = Connect(1, rendezvous_);
    const auto group = Must(Connect(0, rendezvous_).get());
    auto joining = std::async(std::launch::async,
                              [&] { return second.Join(Must(other.get())); });
    Must(first.Join(group));
    Must(joining.get());
  }

  Random random_{1};
  Encoding board_ = made_up::Board(5, 5);
  Model model_ = made_up::Network(
      board_, {.blocks = 5, .channels = 32, .pool_every = 2}, random_);
  TrainingBatch batch_ = made_up::Batch(board_, 64, random_);
  std::shared_ptr<LocalRendezvous> rendezvous_ =
      std::make_shared<LocalRendezvous>();
};

TEST_F(GroupOfTwo, ANewcomerTakesOnTheWeightsAndTheOptimiser) {
  const auto first = NewMember();
  const auto second = NewMember();
  for (int i = 0; i < 3; ++i) Must(first->Step(batch_, kGroupStep));
  const Safetensors learnt = made_up::Saved(*first);
  JoinBoth(*first, *second);
  EXPECT_TRUE(made_up::Saved(*second) == learnt);
  EXPECT_TRUE(made_up::Saved(*first) == learnt);
}

TEST_F(GroupOfTwo, AStepWithoutAMemberChangesNothingAndTheNextIsTakenAlone) {
  const auto first = NewMember();
  auto second = NewMember();
  JoinBoth(*first, *second);
  const Safetensors before = made_up::Saved(*first);
  second.reset();
  EXPECT_TRUE(absl::IsUnavailable(first->Step(batch_, kGroupStep).status()));
  EXPECT_TRUE(made_up::Saved(*first) == before);
  Must(first->Step(batch_, kGroupStep));
  EXPECT_FALSE(made_up::Saved(*first) == before);
}

TEST_F(GroupOfTwo, OneMembersBadBatchStopsTheStepForBoth) {
  const auto first = NewMember();
  const auto second = NewMember();
  JoinBoth(*first, *second);
  TrainingBatch bad = batch_;
  bad.score[0] = std::numeric_limits<float>::quiet_NaN();
  auto other = std::async(std::launch::async,
                          [&] { return second->Step(bad, kGroupStep); });
  EXPECT_TRUE(absl::IsAborted(first->Step(batch_, kGroupStep).status()));
  EXPECT_TRUE(absl::IsAborted(other.get().status()));
}

TEST_F(GroupOfTwo, ACallerWhoKnowsTheAddressButIsNoMemberIsTurnedAway) {
  // The member whose place it takes has published passwords of its own.
  struct Outside final : Rendezvous {
    absl::Status Set(const std::string& key,
                     const std::string& value) override {
      return real->Set(key, key.starts_with("passwords")
                                ? std::string(value.size(), 'x')
                                : value);
    }
    absl::StatusOr<std::string> Await(const std::string& key) override {
      return real->Await(key);
    }
    std::shared_ptr<Rendezvous> real;
  };
  const auto outside = std::make_shared<Outside>();
  outside->real = rendezvous_;
  auto stranger = Connect(1, outside);
  EXPECT_THAT(
      ErrorOf(Connect(0, rendezvous_).get()),
      testing::HasSubstr("a stranger has connected in place of rank 1"));
  EXPECT_FALSE(stranger.get().ok());
}

// A bucket that left before its part of the gradient was ready would come back
// with the step before's.
TEST_F(GroupOfTwo, EveryKindOfPassSendsItsBucketsWithTheirFinalValues) {
  for (const GradientMethod method :
       {GradientMethod::kWinograd, GradientMethod::kFloat32}) {
    for (const int threads : {1, 2}) {
      const TrainerOptions options = {.device = "cpu", .threads = threads};
      const auto alone = Must(MakeTorchTrainer(model_, options, method));
      const auto member = Must(MakeTorchTrainer(model_, options, method));
      const auto group = std::make_shared<SoloGroup>();
      Must(member->Join(group));
      Must(alone->Step(batch_, kGroupStep));
      Must(member->Step(batch_, kGroupStep));
      EXPECT_EQ(group->sums, 3);
      EXPECT_TRUE(made_up::Saved(*member) == made_up::Saved(*alone)) << threads;
    }
  }
}

}  // namespace
}  // namespace spar::net
