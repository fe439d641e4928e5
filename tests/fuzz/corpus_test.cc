#include <filesystem>
#include <string>

#include "base/files.h"
#include "gtest/gtest.h"
#include "tests/fuzz/targets.h"
#include "tests/support/status.h"

namespace spar::fuzz {
namespace {

class FuzzCorpus : public testing::TestWithParam<size_t> {};

TEST_P(FuzzCorpus, BreaksNoPromise) {
  const Target& target = kTargets.at(GetParam());
  int inputs = 0;
  for (const Path& file : std::filesystem::directory_iterator(
           Path("tests/fuzz/corpus") / target.name)) {
    SCOPED_TRACE(file.string());
    ++inputs;
    bool accepted = false;
    EXPECT_NO_THROW(accepted = target.run(Must(ReadFile(file, 1 << 20))));
    EXPECT_EQ(accepted, !file.filename().string().starts_with("refused-"));
  }
  EXPECT_GT(inputs, 0);
}

INSTANTIATE_TEST_SUITE_P(, FuzzCorpus,
                         testing::Range(size_t{0}, kTargets.size()),
                         [](const auto& test) {
                           return std::string(kTargets.at(test.param).name);
                         });

}  // namespace
}  // namespace spar::fuzz
