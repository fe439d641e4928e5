#include "rpc/address.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/scratch_folder.h"

namespace spar::rpc {
namespace {

using ::testing::HasSubstr;

TEST(Address, IsAHostAndAPort) {
  for (const char* good : {"localhost:1", "127.0.0.1:65535", "[::1]:50"}) {
    EXPECT_EQ(Must(ResolveAddress(good)), good);
  }
  for (const char* bad : {"", "@", "localhost", ":50", "localhost:0", "::1:50",
                          "localhost:65536", "localhost:+5", "a/b:50"}) {
    EXPECT_TRUE(absl::IsInvalidArgument(ResolveAddress(bad).status())) << bad;
  }
}

TEST(Address, AFileIsWaitedForAndMayComeFromWindows) {
  const ScratchFolder folder;
  const std::string address = "@" + (folder / "address").string();
  EXPECT_TRUE(absl::IsUnavailable(ResolveAddress(address).status()));
  folder.Write("address", "");
  EXPECT_TRUE(absl::IsUnavailable(ResolveAddress(address).status()));
  folder.Write("address", "\xEF\xBB\xBFlocalhost:50\r\n");
  EXPECT_EQ(Must(ResolveAddress(address)), "localhost:50");
  folder.Write("address", "what\never");
  EXPECT_THAT(ErrorOf(ResolveAddress(address)),
              HasSubstr("address: 'what\\never' is not a learner's address"));
}

TEST(Address, AFailingDiskIsWaitedForButAFolderIsRefused) {
  // Reading it from the start gives EIO.
  EXPECT_TRUE(absl::IsUnavailable(ResolveAddress("@/proc/self/mem").status()));
  EXPECT_TRUE(absl::IsFailedPrecondition(ResolveAddress("@/").status()));
}

}  // namespace
}  // namespace spar::rpc
