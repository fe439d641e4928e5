#include "games/formats/text.h"

#include <string>

#include "gtest/gtest.h"

namespace spar {
namespace {

TEST(ToUtf8, ADeclaredEncodingStands) {
  EXPECT_EQ(ToUtf8("\xC8\xEB\xFC\xFF", "windows-1251"), "Илья");
  EXPECT_EQ(ToUtf8("\xB3\x5C", "Big5"), "許");
  EXPECT_EQ(ToUtf8("\x1B$B%]\x1B(B", "ISO-2022-JP"), "ポ");
  // These two bytes are UTF-8 as well.
  EXPECT_EQ(ToUtf8("\xD0\xBB", "GB2312"), "谢");
}

TEST(ToUtf8, ANameMeansTheWidestSetOfItsKind) {
  EXPECT_EQ(ToUtf8("O\x92Neil", "ISO-8859-1"), "O’Neil");
  EXPECT_EQ(ToUtf8("\xA4", "ISO-8859-15"), "€");
  EXPECT_EQ(ToUtf8("\x83\x5C\\]", "Shift_JIS"), "ソ\\]");
  EXPECT_EQ(ToUtf8("\x87\xE5", "gb2312"), "囧");
}

TEST(ToUtf8, BytesThatMeanNothingAreMarked) {
  EXPECT_EQ(ToUtf8("古力\xE6]", "UTF-8"), "古力\uFFFD]");
}

TEST(ToUtf8, WithNoUsableDeclarationTheEncodingIsGuessed) {
  const std::string korean =
      "\xC0\xCC\xBC\xBC\xB5\xB9 \xB9\xD9\xB5\xCF \xB4\xEB\xC8\xB8 "
      "\xB0\xE1\xBD\xC2";
  for (const char* declared : {"", "nonsense", "UTF-16"}) {
    EXPECT_EQ(ToUtf8(korean, declared), "이세돌 바둑 대회 결승") << declared;
    EXPECT_EQ(ToUtf8("Concei\xE7\xE3o", declared), "Conceição") << declared;
    EXPECT_EQ(ToUtf8("古力", declared), "古力") << declared;
    EXPECT_EQ(ToUtf8("Ann", declared), "Ann") << declared;
  }
}

TEST(ToUtf8, TextOfWhichThereIsNoGuessIsStillUtf8) {
  EXPECT_TRUE(IsUtf8(ToUtf8("\xC0\xCC\xBC\xBC\xB5\xB9", "")));
}

TEST(ToUtf8, LongTextIsConvertedWhole) {
  EXPECT_EQ(ToUtf8(std::string(10'000, '\xE9'), "latin1").size(), 20'000);
}

TEST(FromUtf16, NeedsAByteOrderMark) {
  EXPECT_EQ(FromUtf16("\xFF\xFE\xE4\x53"), "古");
  EXPECT_EQ(FromUtf16("\xFE\xFF\x53\xE4"), "古");
  EXPECT_EQ(FromUtf16("\x53\xE4"), std::nullopt);
}

}  // namespace
}  // namespace spar
