#include "configs/run_config.h"

#include <string>
#include <vector>

#include "configs/built_in.h"
#include "configs/config_draft.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "net/model/grow.h"
#include "net/model/model_file.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/status.h"

namespace spar::configs {
namespace {

using google::protobuf::FieldDescriptor;
using testing::AllOf;
using testing::HasSubstr;
using Settings = std::vector<std::string>;

class RunConfig : public testing::Test {
 protected:
  absl::StatusOr<v1::Config> Load(std::string_view text,
                                  const Settings& settings = {}) {
    Must(WriteFileAtomically(file_, text));
    return NewRunConfig(file_.string(), settings);
  }

  absl::StatusOr<v1::Config> With(const Settings& settings) {
    return Load("game: 'go5' networks {} networks { from_games: 9 blocks: 5 }",
                settings);
  }

  ScratchFolder scratch_;
  Path file_ = scratch_.path() / "my.txtpb";
};

TEST_F(RunConfig, EveryBuiltInConfigIsValid) {
  ASSERT_GE(BuiltInConfigs().size(), 4);
  for (const BuiltInConfig& config : BuiltInConfigs()) {
    EXPECT_EQ(ErrorOf(NewRunConfig(config.name, {})), "no error");
  }
}

TEST_F(RunConfig, EveryNumberHasARange) {
  const auto& file = *v1::Config::descriptor()->file();
  for (int i = 0; i < file.message_type_count(); ++i) {
    for (int j = 0; j < file.message_type(i)->field_count(); ++j) {
      const FieldDescriptor& field = *file.message_type(i)->field(j);
      const bool is_number = field.message_type() == nullptr &&
                             field.enum_type() == nullptr &&
                             field.type() != FieldDescriptor::TYPE_STRING &&
                             field.type() != FieldDescriptor::TYPE_BOOL;
      EXPECT_EQ(field.options().HasExtension(v1::at_least) &&
                    field.options().HasExtension(v1::at_most),
                is_number)
          << field.full_name();
    }
  }
}

TEST_F(RunConfig, AGameTakesTheConfigOfTheNextLargerBoard) {
  v1::Config config = Must(NewRunConfig("go7,komi=0", {}));
  EXPECT_EQ(config.game(), "go7,komi=0");
  config.set_game("go9");
  EXPECT_EQ(FormatConfig(config), FormatConfig(Must(NewRunConfig("go9", {}))));
  EXPECT_EQ(Must(NewRunConfig("go19", {})).game(), "go19");
  EXPECT_THAT(ErrorOf(NewRunConfig("chess", {})), HasSubstr("go9-gpu"));
}

TEST(RunConfigForGpu, EachShippedNetworkOfGoCanGrowIntoIt) {
  for (const std::string game : {"go9", "go11", "go13", "go19"}) {
    SCOPED_TRACE(game);
    EXPECT_EQ(GpuConfigFor(game), game + "-gpu");
    const v1::Config config = Must(NewRunConfig(game + "-gpu", {}));
    EXPECT_EQ(config.game(), game);
    for (const std::string shipped : {"go9", "go13", "go19"}) {
      Random random(1);
      Must(net::GrowModel(
          Must(net::LoadModel("models/" + shipped + ".safetensors")),
          ArchitectureOf(config.networks(0)), random));
    }
  }
  for (const char* argument :
       {"go5", "backgammon", "english", "go9-gpu", "go9.txtpb"})
    EXPECT_EQ(GpuConfigFor(argument), std::nullopt) << argument;
}

TEST_F(RunConfig, OnlyAGameThatSuitsAlphaBetaHasAnNnue) {
  Must(Load("game: 'polish' networks { nnue: true }"));
  EXPECT_THAT(ErrorOf(Load("game: 'go5' networks { nnue: true }")),
              HasSubstr("go5 has no alpha-beta search"));
  EXPECT_THAT(ErrorOf(Load("game: 'polish' networks { nnue: true blocks: 1 }")),
              HasSubstr("at least 2 hidden layers"));
  EXPECT_THAT(
      ErrorOf(Load("game: 'polish' networks {} networks { nnue: true }")),
      HasSubstr("cannot change nnue"));
}

TEST_F(RunConfig, DefaultsAreWrittenOutAndReadBack) {
  const std::string text = FormatConfig(Must(Load("game: 'go5'")));
  EXPECT_THAT(text, AllOf(HasSubstr("batch_size: "), HasSubstr("ownership: "),
                          HasSubstr("channels: "), HasSubstr("actors_get: ")));
  EXPECT_EQ(FormatConfig(Must(Load(text))), text);
}

TEST_F(RunConfig, ACommentEndsWithItsLineHoweverTheFileWasSaved) {
  const std::string text = "game: 'go5'\r# c\rtraining { batch_size: 64 }\r";
  std::string utf16 = "\xFF\xFE";
  for (const char letter : text) utf16 += {letter, '\0'};
  EXPECT_EQ(Must(Load(text)).training().batch_size(), 64);
  EXPECT_EQ(Must(Load(utf16)).training().batch_size(), 64);
  EXPECT_THAT(ErrorOf(Load(text + "typo: 1\r")), HasSubstr(":4: "));
}

TEST_F(RunConfig, AByteOrderMarkAndCarriageReturnsChangeNothing) {
  EXPECT_EQ(FormatConfig(Must(Load("\xEF\xBB\xBF# é\r\ngame: 'go5'\r\n"))),
            FormatConfig(Must(Load("game: 'go5'\n"))));
}

TEST_F(RunConfig, AnErrorInAFileNamesTheFieldAndTheLine) {
  const auto error = [&](const std::string& rest) {
    return ErrorOf(Load("game: 'go5'\n" + rest));
  };
  EXPECT_THAT(error("training {\n  batch: 3\n}"),
              AllOf(HasSubstr("my.txtpb:3: "), HasSubstr("\"batch\"")));
  EXPECT_THAT(error("training {\n\n  batch_size: many\n}"),
              AllOf(HasSubstr("my.txtpb:4: "), HasSubstr("batch_size")));
  EXPECT_THAT(error("training {\n  loss_weights {\n    value: -1 } }"),
              HasSubstr("my.txtpb:4: training.loss_weights.value is -1, but "
                        "must be from 0 to 100"));
  EXPECT_THAT(error("networks {}\nnetworks { from_games: 1\n channels: 40 }"),
              HasSubstr("my.txtpb:4: networks[1].channels is 40"));
  EXPECT_THAT(
      error("networks { blocks: 3 }\nnetworks { from_games: 1 blocks: 2 }"),
      AllOf(HasSubstr("my.txtpb:3: networks[1]"), HasSubstr("shrink")));
  EXPECT_THAT(error("networks {} networks { from_games: 9 }\n"
                    "networks { from_games: 9 }"),
              HasSubstr("my.txtpb:3: networks[2].from_games"));
  EXPECT_THAT(ErrorOf(Load("")), HasSubstr("game is not set"));
  EXPECT_THAT(ErrorOf(Load("\ngame: 'go99'")), HasSubstr("my.txtpb:2: game"));
}

TEST_F(RunConfig, SetChangesOneFieldAndTheLastWins) {
  const v1::Config config = Must(
      With({"training.reuse=2", "training.reuse=8", "gate.actors_get=best",
            "game=go5,komi=0", "networks[1].channels=48", "gate={visits: 3}"}));
  EXPECT_EQ(config.training().reuse(), 8);
  EXPECT_EQ(config.gate().actors_get(), v1::GateConfig::BEST);
  EXPECT_EQ(config.gate().visits(), 3);
  EXPECT_EQ(config.game(), "go5,komi=0");
  EXPECT_EQ(config.networks(1).channels(), 48);
  EXPECT_EQ(config.networks(1).blocks(), 5);
}

TEST_F(RunConfig, SetReplacesOrExtendsAList) {
  const v1::Config replaced = Must(With({"networks=[{blocks: 2}]"}));
  ASSERT_EQ(replaced.networks_size(), 1);
  EXPECT_EQ(replaced.networks(0).blocks(), 2);
  const v1::Config extended =
      Must(With({"networks[2]={from_games: 10 blocks: 7}"}));
  ASSERT_EQ(extended.networks_size(), 3);
  EXPECT_EQ(extended.networks(2).blocks(), 7);
}

TEST_F(RunConfig, AnchorsAreAListOfNames) {
  const v1::Config config = Must(
      With({"rating.anchors=old", R"(rating.anchors=["random", "gnugo"])",
            "rating.anchors[1]=alphabeta,depth=4", "rating.anchors[2]=gnubg"}));
  EXPECT_THAT(config.rating().anchors(),
              testing::ElementsAre("random", "alphabeta,depth=4", "gnubg"));
  EXPECT_EQ(FormatConfig(Must(Load(FormatConfig(config)))),
            FormatConfig(config));
  EXPECT_EQ(Must(NewRunConfig("go5", Settings{"rating.anchors=[]"}))
                .rating()
                .anchors_size(),
            0);
  EXPECT_THAT(ErrorOf(Load("game: 'go5'\nrating { anchors: ['a', 'b/c'] }")),
              HasSubstr("my.txtpb:2: rating.anchors[1]"));
}

TEST_F(RunConfig, ABadSettingIsRefusedByName) {
  for (const std::string setting : {"training.reuse",
                                    "training.reuse=",
                                    "training.reuse=nan",
                                    "training.reuse=inf",
                                    "training.reuse=0",
                                    "training.resue=1",
                                    "training.reuse=1 batch_size: 4",
                                    "training.reuse.x=1",
                                    "training=3",
                                    "training.batch_size=99999999999",
                                    "networks.blocks=1",
                                    "networks[3].blocks=1",
                                    "networks[-1].blocks=1",
                                    "gate[0].visits=1",
                                    "networks[0].channels=48",
                                    "networks=[{}] game: 'go9'",
                                    "=1",
                                    "gate.elo0=500",
                                    "gate.actors_get=oldest",
                                    "gate.rule=strict",
                                    "rating.anchors=gtp:gnugo",
                                    "rating.anchors=gnubg,ply=2",
                                    "rating.anchors=runs/go9",
                                    "rating.anchors=alphabeta,depth=21",
                                    "rating.anchors=['a', 'a']",
                                    "rating.anchors[0]=[]",
                                    "rating.anchors[0].name=a",
                                    "game=chess"}) {
    const auto config = With({"window.slope=0.5", setting});
    EXPECT_TRUE(absl::IsInvalidArgument(config.status())) << setting;
    EXPECT_THAT(ErrorOf(config),
                testing::StartsWith("--set " + setting + ": "));
  }
}

TEST_F(RunConfig, OnResumeTheStoredConfigStandsAndTheGameIsFixed) {
  Must(Load("game: 'go5' training { reuse: 7 }"));
  const v1::Config config =
      Must(ResumedConfig(file_, "go5", Settings{"gate.visits=2"}));
  EXPECT_EQ(config.training().reuse(), 7);
  EXPECT_EQ(config.gate().visits(), 2);
  EXPECT_THAT(ErrorOf(ResumedConfig(file_, "go9", {})),
              HasSubstr("is a run of go5, not of go9"));
  EXPECT_THAT(ErrorOf(ResumedConfig(file_, "go5", Settings{"game=go5,komi=1"})),
              HasSubstr("not of go5,komi=1"));
}

}  // namespace
}  // namespace spar::configs
