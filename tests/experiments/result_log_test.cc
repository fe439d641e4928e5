#include "experiments/result_log.h"

#include <array>

#include "gmock/gmock.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/status.h"

namespace spar::experiments {
namespace {

// In version 1 of the format. The last pair is a repeat.
constexpr std::string_view kResults =
    R"({"spar_compare":1,"visits":32,"player":"a","opponent":"b","pairs":[[1.0,7],[0.5,0]]})"
    "\r\n"
    R"({"spar_compare":1,"visits":8,"player":"a","opponent":"b","pairs":[[-1.0,8]]})"
    "\r\n"
    R"({"spar_compare":1,"visits":32,"player":"a","opponent":"b","pairs":[[1.0,7]]})";

TEST(ResultLog, CountsThePairsAtItsVisitsAndLeavesRepeatsOutOfTheFit) {
  const ScratchFolder folder;
  const ResultLog log =
      Must(ResultLog::Open(folder.Write("log", std::string(kResults)), 32));
  EXPECT_EQ(log.PairsPlayed("b", "a"), 3);
  const auto pairings = log.Pairings(std::array<std::string, 3>{"c", "b", "a"});
  ASSERT_EQ(pairings.size(), 1);
  EXPECT_EQ(pairings[0].player, 2);
  EXPECT_EQ(pairings[0].points.sum, 1.5);
  EXPECT_THAT(log.Pairings(std::array<std::string, 1>{"a"}),
              testing::IsEmpty());
}

TEST(ResultLog, GoesOnAfterALineThatIsTornAnywhere) {
  const ScratchFolder folder;
  for (size_t size = 0; size <= kResults.size(); ++size) {
    const Path path =
        folder.Write("log", std::string(kResults.substr(0, size)));
    ResultLog log = Must(ResultLog::Open(path, 32));
    const int64_t before = log.PairsPlayed("a", "b");
    Must(log.Add("a", "b", std::array{PairOutcome{1, UINT64_MAX}}));
    EXPECT_EQ(Must(ResultLog::Open(path, 32)).PairsPlayed("a", "b"),
              before + 1);
  }
}

TEST(ResultLog, RefusesAFileOfAnotherKindOrALaterRelease) {
  const ScratchFolder folder;
  for (const auto& [text, cause] :
       {std::pair("my notes", "log:1: this is no result"),
        {"\n{\"other\":1}", "log:2: this is no result"},
        {"{\"spar_compare\":2}", "later release"}}) {
    EXPECT_THAT(ErrorOf(ResultLog::Open(folder.Write("log", text), 32)),
                testing::HasSubstr(cause));
  }
}

}  // namespace
}  // namespace spar::experiments
