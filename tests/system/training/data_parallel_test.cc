#include <csignal>
#include <iostream>
#include <memory>
#include <vector>

#include "absl/strings/str_cat.h"
#include "benchmarks/relative_error.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "net/model/safetensors.h"
#include "nlohmann/json.hpp"
#include "tests/support/status.h"
#include "tests/system/run.h"

namespace spar {
namespace {

using ::testing::HasSubstr;

// Trains in a process for each list of shards.
class TrainedGroup {
 public:
  explicit TrainedGroup(const std::vector<Words>& shards) {
    std::vector<std::unique_ptr<Process>> members;
    for (const Words& own : shards) {
      Words words = {".", absl::StrCat(members.size()),
                     absl::StrCat(shards.size())};
      words.insert(words.end(), own.begin(), own.end());
      members.push_back(std::make_unique<Process>(
          folder_.path(), SparBinary().parent_path() / "group_member", words));
    }
    for (const auto& member : members) {
      const Finished finished = member->Wait();
      EXPECT_EQ(finished.exit_status, 0) << finished.errors;
      EXPECT_EQ(finished.output, "");
    }
  }

  std::vector<float> WeightsAfter(int steps, int rank = 0) const {
    const net::Safetensors saved = Must(net::ParseSafetensors(
        Must(ReadFile(folder_ / absl::StrCat(rank, "-after-", steps), 1 << 24)),
        {"spar-trainer", 1}));
    std::vector<float> weights;
    for (const auto& [name, tensor] : saved.tensors) {
      // Each process measures the norms' statistics on its own positions.
      if (name.starts_with("weights/") && !name.ends_with(".mean") &&
          !name.ends_with(".variance"))
        weights.insert(weights.end(), tensor.values.begin(),
                       tensor.values.end());
    }
    return weights;
  }

 private:
  ScratchFolder folder_;
};

TEST(SystemGroup, TwoProcessesEndWithTheVeryWeightsOfOne) {
  const TrainedGroup two({Words{"0"}, Words{"1"}});
  const TrainedGroup one({Words{"0", "1"}});
  EXPECT_TRUE(two.WeightsAfter(100) == one.WeightsAfter(100));
  EXPECT_TRUE(two.WeightsAfter(100, /*rank=*/1) == one.WeightsAfter(100));
}

// A sum of four depends on its order, and training magnifies the last bit. The
// measure of that is one process that adds the same shards in another order.
TEST(SystemGroup, FourProcessesDifferFromOneOnlyByRounding) {
  const TrainedGroup four({Words{"0"}, Words{"1"}, Words{"2"}, Words{"3"}});
  const TrainedGroup one({Words{"0", "1", "2", "3"}});
  const TrainedGroup reordered({Words{"3", "2", "1", "0"}});
  const auto gap = [&one](const TrainedGroup& other, int steps) {
    const double error =
        RelativeError(other.WeightsAfter(steps), one.WeightsAfter(steps));
    std::cout << "after " << steps << " steps: " << error << "\n";
    return error;
  };
  EXPECT_LT(gap(four, 2), 1e-4);
  const double by_rounding = gap(reordered, 100);
  EXPECT_LT(gap(four, 100), 3 * by_rounding);
  for (int rank = 1; rank < 4; ++rank)
    EXPECT_TRUE(four.WeightsAfter(100, rank) == four.WeightsAfter(100)) << rank;
}

class SystemTrainers : public testing::Test {
 protected:
  std::unique_ptr<Process> Start(Words words) {
    words.insert(words.end(), {"--threads", "1"});
    return std::make_unique<Process>(folder_.path(), SparBinary(), words);
  }

  std::unique_ptr<Process> StartLearner(const Words& options) {
    Words words = {"learner", "go5", "--dir", "run", "--set", "gate.rule=OFF"};
    words.insert(words.end(), options.begin(), options.end());
    return Start(words);
  }

  std::unique_ptr<Process> StartWorker(const std::string& role) {
    return Start({role, "--learner", "@run/address"});
  }

  nlohmann::json AwaitStatus(
      std::string_view what,
      const std::function<bool(const nlohmann::json&)>& holds) {
    nlohmann::json status;
    WaitUntil(what, [&] {
      const Finished asked =
          Spar(folder_, {"status", "@run/address", "--json"});
      if (asked.exit_status != 0) return false;
      status = nlohmann::json::parse(asked.output);
      return holds(status);
    });
    return status;
  }

  // Steps of go5 that each have a batch from so many processes.
  nlohmann::json AwaitStepsOn(int processes) {
    nlohmann::json before;
    return AwaitStatus(absl::StrCat(processes, " train"), [&](const auto& now) {
      const nlohmann::json last = std::exchange(before, now);
      if (last.is_null()) return false;
      const auto gain = [&](const char* field) {
        return now[field].template get<int>() - last[field].get<int>();
      };
      return now["training_processes"] == processes && gain("steps") > 0 &&
             gain("samples") == 64 * processes * gain("steps");
    });
  }

  ScratchFolder folder_;
};

TEST_F(SystemTrainers, ComeAndGoAndTheBatchFollowsTheirNumber) {
  auto first = StartWorker("trainer");
  AwaitLog(*first, "waiting for the learner");
  const Words eager = {"--set", "training.reuse=100"};
  auto learner = StartLearner(eager);
  const auto actor = StartWorker("actor");
  AwaitStepsOn(2);
  auto second = StartWorker("trainer");
  EXPECT_EQ(AwaitStepsOn(3)["trainers"], 2);
  EXPECT_THAT(OutputOf(folder_, {"status", "run"}),
              HasSubstr("on 3 processes"));

  first->SignalAndWait(SIGKILL);
  AwaitStepsOn(2);
  first = StartWorker("trainer");
  AwaitStepsOn(3);

  second->Signal(SIGSTOP);
  AwaitStepsOn(2);
  second->Signal(SIGCONT);
  AwaitStepsOn(3);

  learner->SignalAndWait(SIGKILL);
  learner = StartLearner(eager);
  AwaitStepsOn(3);

  EXPECT_EQ(second->SignalAndWait(SIGTERM).exit_status, 0);
  EXPECT_EQ(AwaitStepsOn(2)["rollbacks"], 0);
  const Finished ended = learner->SignalAndWait(SIGTERM);
  EXPECT_EQ(ended.exit_status, 0);
  EXPECT_THAT(ended.output, testing::StartsWith("go5: "));
  EXPECT_EQ(first->SignalAndWait(SIGTERM).exit_status, 0);
}

TEST_F(SystemTrainers, FollowTheNetworkAsItGrows) {
  const auto learner = StartLearner(
      {"--set", "networks[1].from_games=1500", "--set", "training.reuse=100"});
  const auto trainer = StartWorker("trainer");
  AwaitLog(*trainer, "training as one of 2");
  const auto actor = StartWorker("actor");
  AwaitLog(*learner, "the network grows");
  EXPECT_EQ(AwaitStepsOn(2)["rollbacks"], 0);
  EXPECT_THAT(trainer->errors(), testing::Not(HasSubstr("has left")));
}

TEST_F(SystemTrainers, OneWithOtherCredentialsTakesNoPart) {
  OutputOf(folder_, {"credentials", "keys"});
  std::filesystem::copy(folder_ / "keys", folder_ / "stolen");
  folder_.Write("stolen/token", "0123456789abcdef0123456789abcdef");
  const auto learner = StartLearner({"--credentials", "keys"});
  const Finished stranger =
      Start({"trainer", "--learner", "@run/address", "--credentials", "stolen"})
          ->Wait();
  EXPECT_EQ(stranger.exit_status, 2);
  EXPECT_THAT(stranger.errors, HasSubstr("the token is wrong"));
  AwaitLog(
      *Start({"trainer", "--learner", "@run/address", "--credentials", "keys"}),
      "training as one of 2");
}

TEST_F(SystemTrainers, SlowTrainingIsNamedAndItsSpareActorsSearchDeeper) {
  const auto learner = StartLearner({"--set", "training.reuse=1000"});
  const auto limited_by = [](const char* role) {
    return [role](const auto& now) { return now["limited_by"] == role; };
  };
  AwaitStatus("it has no actors", limited_by("actors"));
  const auto actor = StartWorker("actor");
  AwaitStatus("it is behind", limited_by("training"));
  EXPECT_THAT(OutputOf(folder_, {"status", "run"}),
              testing::AllOf(HasSubstr("limited by training: "),
                             HasSubstr("against a target of 1000")));

  const nlohmann::json deep = AwaitStatus("it is deeper", [](const auto& now) {
    return now["balance"]["simulations"] >= 64;
  });
  const nlohmann::json later =
      AwaitStatus("they play on", [&](const auto& now) {
        return now["games"] > deep["games"].get<int>() + 100;
      });
  const auto cost = [](const nlohmann::json& from, const nlohmann::json& to) {
    const auto gain = [&](const char* field) {
      return to[field].get<double>() - from.value(field, 0.0);
    };
    return gain("self_play_flops") / gain("trainable_positions");
  };
  EXPECT_GT(cost(deep, later), 1.5 * cost(nlohmann::json::object(), deep));

  learner->SignalAndWait(SIGTERM);
  EXPECT_THAT(OutputOf(folder_, {"status", "run", "--json"}),
              HasSubstr(R"("limited_by":"training")"));
}

}  // namespace
}  // namespace spar
