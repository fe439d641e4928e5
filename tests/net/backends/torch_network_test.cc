#include "net/backends/torch/torch_network.h"

#include <gmock/gmock.h>

#include <thread>
#include <vector>

#include "tests/net/training/made_up_training.h"

namespace spar::net {
namespace {

using ::testing::HasSubstr;

class TorchNetworkTest : public testing::Test {
 protected:
  // All the heads' outputs, end to end.
  std::vector<float> Evaluate(const Network& network, int count) const {
    Random inputs(count);
    const TrainingBatch batch = made_up::Batch(board, count, inputs);
    std::vector<float> all(count * (board.policy_size() + 3 + board.points()));
    const std::span rest = std::span(all).subspan(batch.policy.size());
    Must(network.NewBackend()->Evaluate(
        {count, batch.points, batch.globals},
        {std::span(all).first(batch.policy.size()), rest.first(2 * count),
         rest.subspan(2 * count, count), rest.subspan(3 * count)}));
    return all;
  }

  Random random{1};
  Model model =
      made_up::Network(made_up::Board(9, 9),
                       {.blocks = 2, .channels = 32, .pool_every = 2}, random);
  Encoding board = made_up::Board(5, 5);
  std::shared_ptr<const Network> reference =
      Must(MakeTorchNetwork(model, board, "cpu", "float32"));
};

TEST_F(TorchNetworkTest, SharedAndPaddedBatchesGiveThePlainResults) {
  const auto shared = Must(
      MakeTorchNetwork(model, board, "cpu", "float32", Execution::kRecorded));
  std::vector<std::jthread> threads;
  for (const int count : {0, 1, 17, 40, 2100}) {
    threads.emplace_back([&, count] {
      EXPECT_LT(
          RelativeError(Evaluate(*shared, count), Evaluate(*reference, count)),
          1e-5);
    });
  }
}

TEST_F(TorchNetworkTest, HalfPrecisionsAreCloseToFloat32) {
  for (const std::string precision : {"bfloat16", "float16"}) {
    const auto network = Must(MakeTorchNetwork(model, board, "cpu", precision));
    EXPECT_EQ(network->precision(), precision);
    const double error =
        RelativeError(Evaluate(*network, 8), Evaluate(*reference, 8));
    EXPECT_GT(error, 1e-5);
    EXPECT_LT(error, 0.03);
  }
}

TEST_F(TorchNetworkTest, AGpuAgreesWithTheCpu) {
  if (!Must(FindGpu("auto"))) GTEST_SKIP() << "no GPU";
  const auto gpu = Must(MakeTorchNetwork(model, board, "cuda", "float16"));
  for (const int count : {1, 100, 1, 2100}) {
    EXPECT_LT(RelativeError(Evaluate(*gpu, count), Evaluate(*reference, count)),
              0.01);
  }
}

TEST_F(TorchNetworkTest, RefusesUnknownDevicesAndPrecisions) {
  for (const std::string device : {"tpu", "cuda:", "cuda:-1", "cuda:x"}) {
    EXPECT_THAT(ErrorOf(MakeTorchNetwork(model, board, device, "float32")),
                HasSubstr("use auto, cpu, cuda or cuda:N"));
  }
  EXPECT_TRUE(absl::IsFailedPrecondition(
      MakeTorchNetwork(model, board, "cuda:256", "float32").status()));
  EXPECT_THAT(ErrorOf(MakeTorchNetwork(model, board, "cpu", "int8")),
              HasSubstr("float32, bfloat16 and float16"));
}

}  // namespace
}  // namespace spar::net
