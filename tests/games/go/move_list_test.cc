#include <string>
#include <tuple>
#include <utility>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/games/go/go_records.h"

namespace spar::go {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

// The points are from the games in H. F. Cheshire's "Goh or Wei Chi".
TEST(GoMoveList, EachNotationIsKnownByItsMoves) {
  for (const auto& [list, notation, final] : {
           std::tuple{"124 254.\n335 454.", "english", "D10 D5 G9 H5"},
           {"1. 124, 254; 2.335 pass # a remark", "english", "D10 D5 G9 pass"},
           {"1 124\r\n2 254\r\n3 335\r\n", "english", "D10 D5 G9"},
           {"1 124 254\n2 335 454", "english", "D10 D5 G9 H5"},
           {"b3 i 11", "japanese", "K9 C1"},
           {"B46 C45 A35 D35", "chinese", "D6 E4 G9 J5"},
           {"1) B 46\n2) C 4 5\n3) A 35.", "chinese", "D6 E4 G9"},
           {"B11 K9 pass", "gtp", "B11 K9 pass"},
       }) {
    const Record record = FirstGame(list, PlayedAs("go11"));
    EXPECT_EQ(TagOf(record, "notation"), notation) << list;
    EXPECT_EQ(record.FormatFinal(), final) << list;
  }
}

TEST(GoMoveList, TheMiddleLineOfTheFullBoardIsTheTenth) {
  EXPECT_EQ(FirstGame("130 400", PlayedAs("go19")).FormatFinal(), "K17 K10");
  EXPECT_EQ(FirstGame("D 3 10 B103 A1010", PlayedAs("go19")).FormatFinal(),
            "R10 K17 K10");
}

TEST(GoMoveList, ANotationThatIsGivenSettlesADoubt) {
  RecordOptions options = PlayedAs("go13");
  EXPECT_THAT(ReadGames("B12", options).errors,
              ElementsAre(HasSubstr("give --notation")));
  for (const auto& [notation, final] :
       {std::pair{"chinese", "A12"}, {"gtp", "B12"}, {"japanese", "M2"}}) {
    options.notation = notation;
    EXPECT_EQ(FirstGame("B12", options).FormatFinal(), final);
  }
}

TEST(GoMoveList, ABadListIsRefusedWithItsPlaceAndCause) {
  EXPECT_THAT(ReadGames("124\n177", PlayedAs("go11")).errors,
              ElementsAre("f:2: game 1, move 2: '177' is no point of 11 lines "
                          "in english notation"));
  EXPECT_THAT(ReadGames("166 466", PlayedAs("go11")).errors,
              ElementsAre("f:1: game 1, move 2: F6 ('466' in english notation) "
                          "is illegal: the point is taken"));
  EXPECT_THAT(ReadGames("b3 f6").errors, ElementsAre(HasSubstr("--game")));
}

}  // namespace
}  // namespace spar::go
