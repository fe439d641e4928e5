#include "rpc/half_packing.h"

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "rapidcheck.h"

namespace spar::rpc {
namespace {

template <typename Word>
std::string BytesOf(const std::vector<Word>& words) {
  return {reinterpret_cast<const char*>(words.data()),
          words.size() * sizeof(Word)};
}

TEST(HalfPacking, WritesIeeeHalvesAndEscapesAllElse) {
  EXPECT_EQ(PackHalves(BytesOf<float>({1, -2, 0, 65504, 0x1p-14F, 65536})),
            BytesOf<uint16_t>(
                {0x3c00, 0xc000, 0, 0x7bff, 0x0400, 0xffff, 0, 0x4780}));
}

TEST(HalfPacking, AnyWordsComeBackAsTheyWere) {
  EXPECT_TRUE(rc::check([](std::vector<uint32_t> words) {
    for (size_t i = 0; i < words.size(); i += 2) words[i] <<= 13;
    std::string bytes;
    RC_ASSERT(UnpackHalves(PackHalves(BytesOf(words)), bytes));
    RC_ASSERT(bytes == BytesOf(words));
  }));
}

TEST(HalfPacking, RoundingIsToTheNearestHalfAndLeavesTheExtremesAlone) {
  EXPECT_EQ(RoundToHalf(0.1F), 0.0999755859375F);
  EXPECT_EQ(RoundToHalf(-1.9999F), -2);
  EXPECT_EQ(RoundToHalf(1e-7F), 1e-7F);
  EXPECT_EQ(RoundToHalf(70001), 70001);
}

TEST(HalfPacking, AWordThatIsCutShortIsRefused) {
  std::string bytes;
  EXPECT_FALSE(UnpackHalves("\xff\xff\x01\x02", bytes));
  EXPECT_FALSE(UnpackHalves("\x01", bytes));
}

}  // namespace
}  // namespace spar::rpc
