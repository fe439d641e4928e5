#include "net/backends/select/load_network.h"

#include <cmath>
#include <filesystem>

#include "gmock/gmock.h"
#include "net/backends/select/probing.h"
#include "net/backends/select/ranking_cache.h"
#include "tests/net/sample_model.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/status.h"

namespace spar::net {
namespace {

using testing::HasSubstr;

const Encoding kBoard = SampleEncoding(5, 5);

Model Small() { return SampleModel(kBoard, {.blocks = 1, .channels = 16}, 1); }

TEST(LoadNetwork, ChoosesATunedBackEndOnTheCpu) {
  const auto network = Must(LoadNetwork(Small(), kBoard, {.device = "cpu"}));
  EXPECT_THAT(network->backend_name(), testing::AnyOf("winograd", "onednn"));
}

TEST(LoadNetwork, TakesALowPrecisionThatIsTooRoughOnlyIfItIsNamed) {
  Model model = Small();
  // One huge channel leaves no steps for the others.
  model.tensors.at("trunk.act.bias").values[0] = 1e5F;
  for (const char* head : {"policy.conv", "policy.convg", "value.conv"})
    std::fill_n(model.tensors.at(head).values.begin(), 16, 0);
  BackendOptions options{.device = "cpu", .backend = "winograd"};
  EXPECT_EQ(Must(LoadNetwork(model, kBoard, options))->precision(), "float32");
  options.precision = "int16";
  EXPECT_EQ(Must(LoadNetwork(model, kBoard, options))->precision(), "int16");
}

TEST(LoadNetwork, SaysWhatThereIsInsteadOfABadOption) {
  const auto error = [](const BackendOptions& options) {
    return ErrorOf(LoadNetwork(Small(), kBoard, options));
  };
  EXPECT_THAT(error({.device = "tpu"}),
              HasSubstr("use auto, cpu, cuda or cuda:N"));
  EXPECT_EQ(error({.device = "cpu", .backend = "eigen"}),
            "device cpu has no backend \"eigen\"; use one of auto, libtorch, "
            "onednn, winograd");
  EXPECT_EQ(
      error({.device = "cpu", .backend = "winograd", .precision = "int8"}),
      "winograd on device cpu has no precision \"int8\"; use one of auto, "
      "float32, int16");
}

TEST(LoadNetwork, RefusesAGameWithOtherFeatures) {
  Encoding other = kBoard;
  other.planes = 3;
  EXPECT_THAT(ErrorOf(LoadNetwork(Small(), other, {})),
              HasSubstr("other inputs"));
  other.version = 2;
  EXPECT_THAT(ErrorOf(LoadNetwork(Small(), other, {})),
              HasSubstr("features of version 1"));
}

TEST(Errors, AreThoseOfTheChances) {
  const Encoding board{
      .height = 1, .width = 2, .policy_planes = 1, .outcomes = 2};
  const Answers even(board, 1);
  Answers skewed(board, 1);
  skewed.policy = skewed.outcomes = {std::log(3.0F), 0};
  const Errors errors = Compare(even, skewed);
  EXPECT_NEAR(errors.mean_policy_divergence, std::log(4.0 / 3) / 2, 1e-6);
  EXPECT_NEAR(errors.max_policy_error, 0.25, 1e-6);
  EXPECT_NEAR(errors.mean_value_error, 0.5, 1e-6);
  skewed.policy[0] = NAN;
  skewed.outcomes = even.outcomes;
  EXPECT_FALSE(Compare(even, skewed).Tolerable());
}

const Ranking kNames = {"slow", "fast"};
const Ranking kRanked = {"fast", "slow"};

TEST(RankingCache, RemembersAcrossProcesses) {
  const ScratchFolder folder;
  RankingCache(folder / "cache").Store("key", kRanked);
  RankingCache later(folder / "cache");
  EXPECT_EQ(later.Find("key", kNames), kRanked);
  EXPECT_EQ(later.Find("other key", kNames), std::nullopt);
  EXPECT_EQ(later.Find("key", {"slow", "fast", "new"}), std::nullopt);
}

TEST(RankingCache, ReadsVersion1AndIgnoresADamagedFile) {
  const ScratchFolder folder;
  RankingCache(folder.path()).Store("key", kNames);
  const Path file = std::filesystem::directory_iterator(folder.path())->path();
  Must(WriteFileAtomically(file, "spar-ranking 1\nkey\nfast\nslow\n"));
  EXPECT_EQ(RankingCache(folder.path()).Find("key", kNames), kRanked);
  Must(WriteFileAtomically(file, "spar-ranking 1\nkey\nfast\nsl"));
  EXPECT_EQ(RankingCache(folder.path()).Find("key", kNames), std::nullopt);
}

TEST(RankingCache, RemembersInMemoryWhereItCannotWrite) {
  const ScratchFolder folder;
  RankingCache cache(folder.Write("file", "not a folder") / "cache");
  cache.Store("key", kRanked);
  EXPECT_EQ(cache.Find("key", kNames), kRanked);
}

}  // namespace
}  // namespace spar::net
