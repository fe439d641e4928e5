#include "games/excerpt.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "games/formats/text.h"
#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status.h"

namespace spar {
namespace {

TEST(Excerpt, IsOneShortLineOfUtf8) {
  EXPECT_EQ(Excerpt("a\x1b[2J\ncaf\xE9"), "a [2J café");
  const std::string most(100, 'a');
  EXPECT_EQ(Excerpt(most), most);
  EXPECT_EQ(Excerpt(most + "b"), most + "...");
  EXPECT_EQ(Excerpt(most.substr(2) + "黒"), most.substr(2) + "...");
}

TEST(Excerpt, IsAllThatAnErrorQuotesOfANameAPositionOrAMove) {
  const auto expect_fit = [](const std::string& error) {
    EXPECT_THAT(error, testing::HasSubstr("..."));
    EXPECT_TRUE(IsUtf8(error)) << error;
    EXPECT_LT(error.size(), 600);
  };
  const std::string junk(900, '\xFF');
  expect_fit(ErrorOf(MakeGame(junk)));
  for (const std::string name : {"go9", "english", "backgammon"}) {
    SCOPED_TRACE(name);
    expect_fit(ErrorOf(MakeGame(absl::StrCat(name, ",", junk))));
    const auto game = Must(MakeGame(name));
    expect_fit(ErrorOf(game->ParsePosition(junk)));
    expect_fit(ErrorOf(game->Start()->ParseMove(junk)));
  }
}

}  // namespace
}  // namespace spar
