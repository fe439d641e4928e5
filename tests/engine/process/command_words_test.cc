#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "engine/process/child_process.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "rapidcheck/gtest.h"
#include "tests/support/status.h"

namespace spar::engine {
namespace {

using ::testing::ElementsAre;

TEST(SplitCommand, QuotesAndBackslashesKeepWordsTogether) {
  EXPECT_THAT(Must(SplitCommand(R"( a  'b c'd "e \" \f" g\ h '' '\')")),
              ElementsAre("a", "b cd", R"(e " \f)", "g h", "", "\\"));
}

TEST(SplitCommand, NothingIsExpanded) {
  EXPECT_THAT(Must(SplitCommand("a;b $HOME `c` * >d ~")),
              ElementsAre("a;b", "$HOME", "`c`", "*", ">d", "~"));
}

TEST(SplitCommand, RefusesAnEmptyOrUnclosedCommand) {
  EXPECT_EQ(ErrorOf(SplitCommand(" \t")), "the command is empty");
  EXPECT_EQ(ErrorOf(SplitCommand("a 'b")), "the command has an unclosed '");
}

RC_GTEST_PROP(SplitCommand, UndoesQuoting, (std::vector<std::string> words)) {
  words.emplace_back("last");
  std::string command;
  for (const std::string& word : words) {
    absl::StrAppend(&command, " '", absl::StrReplaceAll(word, {{"'", "'\\''"}}),
                    "'");
  }
  RC_ASSERT(Must(SplitCommand(command)) == words);
}

}  // namespace
}  // namespace spar::engine
