#include "base/files.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status.h"

namespace spar {
namespace {

using ::testing::HasSubstr;

TEST(Files, AWriteReplacesTheFileAndAReadKeepsToItsLimit) {
  const Path path = Path(testing::TempDir()) / "spar_files_test";
  Must(WriteFileAtomically(path, "a longer text"));
  Must(WriteFileAtomically(path, "short"));
  EXPECT_EQ(Must(ReadFile(path, 5)), "short");
  EXPECT_THAT(ErrorOf(ReadFile(path, 4)), HasSubstr("limit of 4 bytes"));
  std::filesystem::remove(path);
  EXPECT_THAT(ErrorOf(ReadFile(path, 5)), HasSubstr("spar_files_test"));
}

}  // namespace
}  // namespace spar
