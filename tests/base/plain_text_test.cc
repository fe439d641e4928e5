#include "base/plain_text.h"

#include "gtest/gtest.h"

namespace spar {
namespace {

TEST(PlainText, EveryKindOfLineEndIsOneLineFeed) {
  for (const char* saved : {"a\n\nb\n", "a\r\rb\r", "a\r\n\r\nb\r\n",
                            "a\n\r\n\rb\n\r", "a\n\r\nb\r", "\uFEFFa\n\nb\n"})
    EXPECT_EQ(PlainText(saved), "a\n\nb\n");
}

TEST(PlainText, IsTrimmedOfItsMarkAndItsEnds) {
  EXPECT_EQ(TrimPlainText("\uFEFF a b\r\n"), "a b");
}

}  // namespace
}  // namespace spar
