#include "net/model/model_file.h"

#include <unistd.h>

#include <array>
#include <cmath>
#include <string>
#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "net/backends/select/load_network.h"
#include "net/model/safetensors.h"
#include "rapidcheck/gtest.h"
#include "tests/net/sample_model.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/status.h"

namespace spar::net {
namespace {

using testing::HasSubstr;

Model Tiny() {
  Model model =
      SampleModel(SampleEncoding(2, 2),
                  {.blocks = 1, .channels = 16, .value_hidden = 16}, 1);
  model.origin = "a \"test\", f\u00fcr alle";
  model.probes.points[1] = 0xfedcba98;
  return model;
}

const std::string& TinyBytes() {
  static const std::string bytes = SerializeModel(Tiny());
  return bytes;
}

std::string ErrorAfter(std::string_view from, std::string_view to) {
  return ErrorOf(ParseModel(absl::StrReplaceAll(TinyBytes(), {{from, to}})));
}

TEST(ModelFile, HoldsTheWholeModel) {
  const ScratchFolder folder;
  Must(SaveModel(Tiny(), folder / "tiny.safetensors"));
  EXPECT_TRUE(Must(LoadModel(folder / "tiny.safetensors")) == Tiny());
}

TEST(ModelFile, Version1StillPlaysAsItDid) {
  const Model model = Must(LoadModel("tests/net/model/version1.safetensors"));
  EXPECT_EQ(model.game, "sample");
  EXPECT_EQ(model.encoding, SampleEncoding(2, 2));
  EXPECT_EQ(model.probes.points.at(1), 0xfedcba98);
  const auto network =
      Must(LoadNetwork(model, model.encoding, {"cpu", "libtorch", "float32"}));
  const Answers answers = Must(Ask(*network, model.encoding, model.probes));
  EXPECT_NEAR(answers.policy.back(), 0.3257, 1e-4);
  EXPECT_NEAR(answers.score.back(), 0.59775, 1e-4);
}

RC_GTEST_PROP(ModelFile, IsRefusedWhenCutAnywhere, ()) {
  const size_t size =
      *rc::gen::resize(100, rc::gen::inRange<size_t>(1, TinyBytes().size()));
  RC_ASSERT(ErrorOf(ParseModel(TinyBytes().substr(0, size)))
                .starts_with("the file is truncated"));
}

RC_GTEST_PROP(ModelFile, NeverGivesAnotherModelAfterABitFlips,
              (bool in_header)) {
  std::string bytes = TinyBytes();
  const size_t end = in_header ? bytes.find("}}") : bytes.size();
  bytes[*rc::gen::resize(100, rc::gen::inRange<size_t>(0, end))] ^=
      1 << *rc::gen::inRange(0, 8);
  const absl::StatusOr<Model> model = ParseModel(bytes);
  const bool harmless =
      model.ok() ? *model == Tiny() : absl::IsInvalidArgument(model.status());
  RC_ASSERT(harmless);
}

TEST(ModelFile, SaysWhatIsWrongWithIt) {
  EXPECT_EQ(ErrorOf(ParseModel("")), "the file is empty");
  EXPECT_EQ(ErrorOf(ParseModel("(;GM[1]SZ[9];B[ee])")),
            "not a safetensors file");
  EXPECT_THAT(ErrorOf(ParseModel("\xff\xff\xff\xff\xff\xff\xff\x7f{}")),
              HasSubstr("the limit is"));
  EXPECT_THAT(ErrorOf(ParseModel(TinyBytes() + "more")),
              HasSubstr("it goes on after"));
  EXPECT_THAT(ErrorAfter(R"("format_version":"1")", R"("format_version":"2")"),
              HasSubstr("version 2 is newer"));
  EXPECT_THAT(ErrorAfter("spar-model", "spar-other"),
              HasSubstr("not in the spar-model format"));
  EXPECT_THAT(ErrorAfter("sample", "simple"), HasSubstr("checksum"));
  EXPECT_THAT(ErrorAfter("F32", "I32"), HasSubstr("not float32"));
  EXPECT_THAT(ErrorAfter("[3,3,16,16]", "[999999999]"),
              HasSubstr("shape and offsets"));
}

TEST(ModelFile, RefusesSoundBytesThatAreNoNetwork) {
  const auto error = [](const auto& change) {
    Model model = Tiny();
    change(model);
    return ErrorOf(ParseModel(SerializeModel(model)));
  };
  EXPECT_EQ(error([](Model& m) { m.tensors.at("stem.conv").values[3] = NAN; }),
            "tensor stem.conv has a value that is not finite");
  EXPECT_EQ(error([](Model& m) {
              m.tensors.at("trunk.act.variance").values[0] = -1;
            }),
            "tensor trunk.act.variance has a negative value");
  EXPECT_EQ(error([](Model& m) { m.tensors.erase("value.conv"); }),
            "tensor value.conv is missing");
  EXPECT_THAT(error([](Model& m) { m.architecture.channels = 32; }),
              HasSubstr("has shape"));
  EXPECT_THAT(error([](Model& m) { m.architecture.blocks = 1 << 30; }),
              HasSubstr("blocks is"));
}

TEST(ModelFile, SaysWhatCameInPlaceOfAModel) {
  EXPECT_THAT(ErrorOf(ParseModel("version https://git-lfs")),
              HasSubstr("git lfs pull"));
  EXPECT_THAT(ErrorOf(ParseModel("<!DOCTYPE html>")), HasSubstr("a web page"));
  EXPECT_THAT(ErrorOf(ParseModel("\x1f\x8b and so on")), HasSubstr("gzip"));
  EXPECT_THAT(ErrorOf(ParseModel("PK\x03\x04 and so on")), HasSubstr("zip"));
}

TEST(ModelFile, RefusesAHeaderThatOtherReadersWould) {
  EXPECT_THAT(ErrorAfter("[64,128]", "[64,1e9]"),
              HasSubstr("no valid shape and offsets"));
  EXPECT_THAT(ErrorAfter("[64,128]", "[-64,0] "),
              HasSubstr("no valid shape and offsets"));
  EXPECT_THAT(ErrorAfter("[64,128]", "[60,124]"), HasSubstr("overlap"));
  EXPECT_THAT(ErrorAfter(R"("blocks":"1")", R"("blocks":[1])"),
              HasSubstr("metadata blocks is not a string"));
}

TEST(ModelFile, RefusesMetadataAndProbesThatSparNeverWrites) {
  constexpr FileFormat kFormat{"spar-model", 1};
  const auto error = [&](const auto& change) {
    Safetensors file = Must(ParseSafetensors(TinyBytes(), kFormat));
    change(file);
    return ErrorOf(ParseModel(SerializeSafetensors(file, kFormat)));
  };
  EXPECT_EQ(error([](Safetensors& f) { f.metadata["has_score"] = "7"; }),
            "metadata has_score cannot be 7");
  EXPECT_EQ(error([](Safetensors& f) { f.metadata["game"] = "go9\x1b[2J"; }),
            R"('go9\x1b[2J' is not the name of a game)");
  EXPECT_EQ(error([](Safetensors& f) { f.metadata["probes"] = "2000"; }),
            "it has 2000 probes, but the limit is 1024");
  EXPECT_EQ(
      error([](Safetensors& f) { f.tensors["probes.points"].shape = {256}; }),
      "tensor probes.points has shape [256], not [32, 2, 2, 2]");
  EXPECT_EQ(
      error([](Safetensors& f) { f.tensors["probes.points"].values[0] = -1; }),
      "tensor probes.points holds -1, not a 16-bit number");
}

TEST(ModelFile, ErrorsNameTheFile) {
  const ScratchFolder folder;
  const Path file = folder.Write("bad.safetensors", "");
  EXPECT_EQ(ErrorOf(LoadModel(file)), file.string() + ": the file is empty");
  EXPECT_THAT(ErrorOf(LoadModel(folder / "absent")),
              HasSubstr("absent: cannot read it: No such file"));
  EXPECT_THAT(ErrorOf(LoadModel(folder.path())), HasSubstr("Is a directory"));
}

TEST(ModelFile, ComesThroughAPipe) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const std::string& bytes = TinyBytes();
  const std::jthread writer([&] {
    EXPECT_EQ(write(ends[1], bytes.data(), bytes.size()), std::ssize(bytes));
    close(ends[1]);
  });
  EXPECT_TRUE(Must(LoadModel(absl::StrCat("/dev/fd/", ends[0]))) == Tiny());
  close(ends[0]);
}

TEST(Safetensors, StoresTextThatIsNotUtf8AsBestItCan) {
  constexpr FileFormat kFormat{"test", 1};
  const Safetensors contents{.metadata = {{"folder", "caf\xe9!"}},
                             .tensors = {}};
  EXPECT_EQ(
      Must(ParseSafetensors(SerializeSafetensors(contents, kFormat), kFormat))
          .metadata.at("folder"),
      "caf\ufffd!");
}

}  // namespace
}  // namespace spar::net
