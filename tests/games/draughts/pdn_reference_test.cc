// The PDN standard's test files, and the games of Pardon and Anderson's book.

#include <algorithm>
#include <filesystem>
#include <map>
#include <string>

#include "games/draughts/records/pdn_parser.h"
#include "gtest/gtest.h"
#include "tests/games/draughts/pdn_records.h"

namespace spar::draughts {
namespace {

class PdnStandardFiles : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(folder_))
      GTEST_SKIP() << folder_ << " is absent";
  }

  // The first error of syntax in each file, by its name.
  std::map<std::string, absl::Status> ParseAll(const Path& folder) const {
    std::map<std::string, absl::Status> files;
    for (const auto& file :
         std::filesystem::directory_iterator(folder_ / folder)) {
      const std::string name = file.path().filename();
      const std::string text = Must(ReadFile(file, kMaxRecordFileBytes));
      for (PdnParser parser(name, text); !parser.done();)
        files[name].Update(parser.Next().status());
    }
    return files;
  }

  const Path folder_ = "../shared/reference/draughts/pdn-standard";
};

Records ReadPdnFile(const Path& file) {
  return ReadAll(Must(ReadFile(file, kMaxRecordFileBytes)));
}

std::string TagOf(const Record& record, std::string_view name) {
  const auto tag = std::ranges::find(record.tags, name, &Tag::name);
  return tag == record.tags.end() ? "" : tag->value;
}

TEST_F(PdnStandardFiles, EveryFileThatMustSucceedParses) {
  const auto files = ParseAll("succeed");
  EXPECT_EQ(files.size(), 39);
  for (const auto& [name, status] : files)
    EXPECT_EQ(ErrorOf(status), "no error");
}

TEST_F(PdnStandardFiles, EveryFileThatMustFailIsRefused) {
  const auto files = ParseAll("fail");
  EXPECT_EQ(files.size(), 8);
  for (const auto& [name, status] : files) EXPECT_FALSE(status.ok()) << name;
}

TEST(PdnKnownAnswers, TheBooksGamesReplayToTheirFinalPositions) {
  const Records games = ReadPdnFile("tests/known_answers/draughts_games.pdn");
  EXPECT_EQ(games.size(), 19);
  for (const auto& game : games) {
    ASSERT_EQ(ErrorOf(game), "no error");
    EXPECT_EQ(game->Final()->FormatPosition(), TagOf(*game, "FinalFEN"));
    EXPECT_EQ(std::to_string(game->moves.size()), TagOf(*game, "PlyCount"));
  }
}

TEST(PdnKnownAnswers, TheBooksOpeningsAreLegal) {
  const Records openings =
      ReadPdnFile("tests/known_answers/draughts_openings.pdn");
  EXPECT_EQ(openings.size(), 16);
  for (const auto& opening : openings) EXPECT_EQ(ErrorOf(opening), "no error");
}

TEST_F(PdnStandardFiles, CollectionsWithNoGameTypeAreRecognised) {
  for (const auto& [file, name] : {std::pair{"OCA_2.0.pdn", "english"},
                                   {"gem.pdn", "english"},
                                   {"Cat.B1.pdn", "international"}}) {
    for (const auto& record : ReadPdnFile(folder_ / "succeed" / file)) {
      ASSERT_EQ(ErrorOf(record), "no error");
      EXPECT_EQ(record->game->name(), name) << file;
    }
  }
}

}  // namespace
}  // namespace spar::draughts
