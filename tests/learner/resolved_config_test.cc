#include <unistd.h>

#include <array>
#include <cstdio>
#include <string>
#include <vector>

#include "configs/run_config.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "learner/learner.h"
#include "learner/storage/run_folder.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/status.h"

namespace spar::learner {
namespace {

class EditedConfig : public testing::Test {
 protected:
  // The stored config, after a start with this text in the user's file.
  absl::StatusOr<v1::Config> StartWith(const std::string& text,
                                       std::vector<std::string> settings = {}) {
    return Start(scratch_.Write("my.txtpb", "game: 'go3' " + text),
                 std::move(settings));
  }

  absl::StatusOr<v1::Config> Start(const std::string& config,
                                   std::vector<std::string> settings = {}) {
    changes_.clear();
    LearnerOptions options;
    options.config = config;
    options.settings = std::move(settings);
    options.dir = folder_.dir;
    options.resources.device = "cpu";
    options.notify = [this](std::string_view line) {
      constexpr std::string_view kWords = "my.txtpb has changed: ";
      if (const size_t at = line.find(kWords); at != std::string_view::npos)
        changes_.emplace_back(line.substr(at + kWords.size()));
    };
    if (auto learner = Learner::Start(options, {}); !learner.ok())
      return learner.status();
    return configs::StoredConfig(folder_.config());
  }

  ScratchFolder scratch_;
  RunFolder folder_ = {scratch_ / "run"};
  std::vector<std::string> changes_;
};

TEST_F(EditedConfig, OnlyTheFieldsThatChangedAreAppliedAndOnce) {
  Must(StartWith("training { reuse: 5 batch_size: 32 } gate { visits: 9 }",
                 {"training.batch_size=16"}));
  const std::string edited =
      "training { reuse: 7 batch_size: 32 } rating { anchors: 'random' }";
  const v1::Config config = Must(StartWith(edited));
  EXPECT_THAT(changes_,
              testing::ElementsAre("training.reuse=7", "gate.visits=16",
                                   "rating.anchors=[\"random\"]"));
  EXPECT_EQ(config.training().reuse(), 7);
  EXPECT_EQ(config.training().batch_size(), 16);
  EXPECT_EQ(config.gate().visits(), 16);

  Must(StartWith(edited, {"training.reuse=2"}));
  EXPECT_EQ(Must(StartWith("# A comment.\n" + edited)).training().reuse(), 2);
  EXPECT_THAT(changes_, testing::IsEmpty());
}

TEST_F(EditedConfig, StagesCanBeChangedAndAdded) {
  Must(StartWith("networks { blocks: 1 }"));
  Must(StartWith("networks { blocks: 2 }"));
  EXPECT_THAT(changes_, testing::ElementsAre("networks[0].blocks=2"));
  EXPECT_EQ(
      Must(StartWith(
               "networks { blocks: 2 } networks { from_games: 9 blocks: 3 }"))
          .networks(1)
          .blocks(),
      3);
}

TEST_F(EditedConfig, AnOptionHasTheLastWord) {
  Must(StartWith("training { reuse: 5 }"));
  EXPECT_EQ(Must(StartWith("training { reuse: 7 }", {"training.reuse=5"}))
                .training()
                .reuse(),
            5);
  EXPECT_THAT(changes_, testing::IsEmpty());
}

TEST_F(EditedConfig, AnEditThatCannotBeAppliedIsRefusedAndNothingChanges) {
  const std::string before = configs::FormatConfig(
      Must(StartWith("networks { blocks: 2 }", {"gate.elo1=-20"})));
  for (const char* text :
       {"networks { blocks: 1 }", "networks { blocks: 2 } gate { elo0: 0 }"})
    EXPECT_THAT(ErrorOf(StartWith(text)),
                testing::HasSubstr("my.txtpb has an edit that does not fit"));
  EXPECT_EQ(configs::FormatConfig(Must(StartWith("networks { blocks: 2 }"))),
            before);
}

TEST_F(EditedConfig, ABuiltInConfigThatDiffersLeavesTheRunAsItIs) {
  const std::string before =
      configs::FormatConfig(Must(StartWith("training { reuse: 5 }")));
  EXPECT_EQ(configs::FormatConfig(Must(Start("go3"))), before);
}

TEST_F(EditedConfig, ARunWithNoCopyOfTheFileKeepsItsPastOptions) {
  Must(StartWith("training { reuse: 5 batch_size: 32 } gate { visits: 9 }",
                 {"training.batch_size=16"}));
  std::filesystem::remove(folder_.config_source());
  Must(StartWith("training { reuse: 7 batch_size: 32 }"));
  EXPECT_THAT(changes_, testing::ElementsAre("training.reuse=7"));
}

TEST_F(EditedConfig, ARunWithNoCopyOfTheFileKeepsLaterEditsOfItsOwnConfig) {
  v1::Config config = Must(StartWith("training { reuse: 5 }"));
  std::filesystem::remove(folder_.config_source());
  config.mutable_training()->set_reuse(9);
  Must(WriteFileAtomically(folder_.config(), configs::FormatConfig(config)));
  std::filesystem::last_write_time(
      scratch_ / "my.txtpb",
      std::chrono::file_clock::now() - std::chrono::hours(1));
  EXPECT_EQ(Must(Start(scratch_ / "my.txtpb")).training().reuse(), 9);
}

TEST_F(EditedConfig, ItMayComeThroughAPipe) {
  for (const int reuse : {5, 7}) {
    std::array<int, 2> ends = {};
    ASSERT_EQ(pipe(ends.data()), 0);
    dprintf(ends[1], "game: 'go3' training { reuse: %d }", reuse);
    close(ends[1]);
    EXPECT_EQ(
        Must(Start("/dev/fd/" + std::to_string(ends[0]))).training().reuse(),
        reuse);
    close(ends[0]);
  }
}

}  // namespace
}  // namespace spar::learner
