#include <spar.h>

#include <cstddef>
#include <string>
#include <thread>

#include "gtest/gtest.h"
#include "tests/export/library/handles.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/tiny_model.h"

namespace spar::exports {
namespace {

spar_status TryLoad(const char* name, spar_model_options options = {}) {
  options.size = sizeof options;
  spar_model* model = nullptr;
  const spar_status status = spar_model_load(name, &options, &model);
  EXPECT_EQ(model != nullptr, status == SPAR_OK);
  spar_model_free(model);
  return status;
}

TEST(LibraryModel, SaysWhatItPlays) {
  const auto model =
      ModelOf("go9", {.game = "go7,komi=9", .precision = "float32"});
  const spar_info& info = *spar_model_info(model.get());
  EXPECT_STREQ(info.game, "go7,komi=9");
  EXPECT_STREQ(info.precision, "float32");
  EXPECT_EQ(info.max_moves, 50);
  EXPECT_EQ(info.points, 49);
  EXPECT_EQ(spar_model_info(ModelOf("backgammon").get())->outcomes, 6);
}

TEST(LibraryModel, ComesFromAFileARunFolderOrMemory) {
  const ScratchFolder folder;
  const std::string bytes = TinyModelFile("go5", 1);
  EXPECT_EQ(TryLoad(folder.Write("best.safetensors", bytes).c_str()), SPAR_OK);
  EXPECT_EQ(TryLoad(folder.path().c_str()), SPAR_OK);
  spar_model* model = nullptr;
  Ok(spar_model_parse(bytes.data(), bytes.size(), nullptr, &model));
  EXPECT_STREQ(spar_model_info(model)->game, "go5");
  spar_model_free(model);
}

TEST(LibraryModel, EachKindOfRefusalHasItsCodeAndCause) {
  const ScratchFolder folder;
  const std::string bytes = TinyModelFile("go5", 1);
  const Path cut = folder.Write("cut", bytes.substr(0, bytes.size() - 9));
  EXPECT_THAT(TryLoad(cut.c_str()), FailsWith(SPAR_BAD_MODEL, cut.string()));
  EXPECT_THAT(TryLoad("nowhere"), FailsWith(SPAR_CANNOT_READ, "nowhere"));
  EXPECT_THAT(TryLoad("go20"), FailsWith(SPAR_CANNOT_READ, "2 to 19"));
  EXPECT_THAT(TryLoad(nullptr), FailsWith(SPAR_BAD_ARGUMENT, "name is NULL"));
  EXPECT_THAT(TryLoad("go9", {.game = "english"}),
              FailsWith(SPAR_WRONG_GAME, "plays go9, not english"));
  EXPECT_THAT(TryLoad("go9", {.game = "chess"}),
              FailsWith(SPAR_BAD_ARGUMENT, "chess"));
  EXPECT_THAT(TryLoad("go9", {.backend = "libtorch"}),
              FailsWith(SPAR_BAD_ARGUMENT, "libtorch"));
  spar_model* model = nullptr;
  for (size_t size = 0; size < bytes.size(); size += 997)
    EXPECT_EQ(spar_model_parse(bytes.data(), size, nullptr, &model),
              SPAR_BAD_MODEL);
}

TEST(LibraryModel, OptionsFromALaterHeaderAreTakenUnlessTheyAskForMore) {
  struct {
    spar_model_options known;
    size_t added;
  } later = {};
  spar_model* model = nullptr;
  EXPECT_THAT(spar_model_load("go9", &later.known, &model),
              FailsWith(SPAR_BAD_ARGUMENT, "sizeof(spar_model_options)"));
  later.known.size = sizeof later;
  EXPECT_EQ(spar_model_load("go9", &later.known, &model), SPAR_OK);
  spar_model_free(model);
  later.added = 1;
  EXPECT_THAT(spar_model_load("go9", &later.known, &model),
              FailsWith(SPAR_BAD_ARGUMENT, "a release after"));
}

TEST(LibraryErrors, EachThreadHasItsOwn) {
  TryLoad("here");
  std::jthread([] {
    EXPECT_STREQ(spar_error(), "");
    TryLoad("yonder");
  }).join();
  EXPECT_THAT(spar_error(), testing::HasSubstr("'here'"));
}

// A change to any of these breaks the programs that are already built.
TEST(LibraryLayout, IsThatOfTheFirstRelease) {
  EXPECT_EQ(sizeof(spar_value), 32);
  EXPECT_EQ(sizeof(spar_choice), 48);
  EXPECT_EQ(offsetof(spar_choice, value), 16);
  EXPECT_EQ(offsetof(spar_report, choices), 40);
  EXPECT_EQ(offsetof(spar_report, ownership), 72);
  EXPECT_EQ(offsetof(spar_info, points), 48);
  EXPECT_EQ(offsetof(spar_limits, stop), 24);
  EXPECT_EQ(offsetof(spar_model_options, precision), 24);
  EXPECT_EQ(offsetof(spar_engine_options, tree_megabytes), 20);
}

}  // namespace
}  // namespace spar::exports
