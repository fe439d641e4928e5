#include "engine/hub/message.h"

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status.h"

namespace spar::engine {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;

TEST(HubMessage, HasValuesQuotedValuesAndFlags) {
  const HubMessage message =
      Must(ParseHubMessage("\xEF\xBB\xBF id a=1\tb = \"x = y\" c d=\"\"\r"));
  EXPECT_EQ(message.command, "id");
  EXPECT_THAT(message.arguments, ElementsAre(Pair("a", "1"), Pair("b", "x = y"),
                                             Pair("c", ""), Pair("d", "")));
}

TEST(HubMessage, ABrokenLineIsRefused) {
  EXPECT_EQ(ErrorOf(ParseHubMessage("pos moves=\"32-28")),
            "the closing quote is missing from \"32-28");
  EXPECT_EQ(ErrorOf(ParseHubMessage("level a=1=2")),
            "a name is missing before =2");
}

TEST(HubMessage, NoValueCanBreakItsLine) {
  EXPECT_EQ(FormatHubMessage({"error", {{"message", "a \"b\"\n"}, {"c", "="}}}),
            "error message=\"a 'b'?\" c=\"=\"");
}

}  // namespace
}  // namespace spar::engine
