#include "rpc/credentials.h"

#include <openssl/crypto.h>

#include <cstdlib>
#include <filesystem>
#include <string>

#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "rpc/certificates.h"
#include "tests/support/scratch_folder.h"

namespace spar::rpc {
namespace {

namespace fs = std::filesystem;
using Holder = Credentials::Holder;
using ::testing::HasSubstr;

class CredentialsFolder : public testing::Test {
 protected:
  CredentialsFolder() { EXPECT_TRUE(Must(EnsureCredentials(dir_))); }

  std::string Text(const Path& name) {
    return Must(ReadFile(scratch_ / name, 1 << 20));
  }
  std::string Fault() {
    return ErrorOf(ReadCredentials(dir_, Holder::kLearner));
  }

  ScratchFolder scratch_;
  const Path dir_ = scratch_ / "keys";
};

// A handler that is registered first runs last.
TEST(OpenSslDeathTest, StillWorksAtExitForTheThreadsOfGrpc) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto use_and_exit = [] {
    std::atexit([] {
      std::_Exit(OPENSSL_init_crypto(OPENSSL_INIT_LOAD_CONFIG, nullptr) == 1
                     ? EXIT_SUCCESS
                     : EXIT_FAILURE);
    });
    Must(EnsureCredentials(ScratchFolder() / "keys"));
    std::exit(EXIT_FAILURE);
  };
  EXPECT_EXIT(use_and_exit(), testing::ExitedWithCode(EXIT_SUCCESS), "");
}

TEST_F(CredentialsFolder, SecretsAreClosedToOthersAndNeverReplaced) {
  const auto others = fs::perms::group_all | fs::perms::others_all;
  for (const Path& path : {dir_, dir_ / "token", dir_ / "learner.key"})
    EXPECT_EQ(fs::status(path).permissions() & others, fs::perms::none) << path;
  const std::string token = Text("keys/token");
  EXPECT_FALSE(Must(EnsureCredentials(dir_)));
  fs::remove(dir_ / "ca.pem");
  EXPECT_THAT(ErrorOf(EnsureCredentials(dir_)), HasSubstr("ca.pem is missing"));
  EXPECT_EQ(Text("keys/token"), token);
}

TEST_F(CredentialsFolder, GitIgnoresOnlyAFolderThatWasMadeForThem) {
  EXPECT_EQ(Text("keys/.gitignore"), "*\n");
  fs::create_directory(scratch_ / "project");
  EXPECT_TRUE(Must(EnsureCredentials(scratch_ / "project")));
  EXPECT_FALSE(fs::exists(scratch_ / "project/.gitignore"));
}

TEST_F(CredentialsFolder, AWorkerNeedsNeitherOfTheLearnersFiles) {
  fs::remove(dir_ / "learner.pem");
  fs::remove(dir_ / "learner.key");
  EXPECT_EQ(Must(ReadCredentials(dir_, Holder::kWorker)).token.size(), 64);
  EXPECT_THAT(Fault(), HasSubstr("learner.pem is missing"));
}

TEST_F(CredentialsFolder, FilesSavedOnWindowsReadLikeCleanOnes) {
  const std::string token = Must(ReadCredentials(dir_, Holder::kWorker)).token;
  for (const char* name : {"ca.pem", "token", "learner.pem", "learner.key"}) {
    const Path file = Path("keys") / name;
    scratch_.Write(file, "\xEF\xBB\xBF" +
                             absl::StrReplaceAll(Text(file), {{"\n", "\r\n"}}));
  }
  EXPECT_EQ(Must(ReadCredentials(dir_, Holder::kLearner)).token, token);
}

TEST_F(CredentialsFolder, FilesThatDoNotBelongTogetherAreNamed) {
  Must(EnsureCredentials(scratch_ / "other"));
  scratch_.Write("keys/learner.key", Text("other/learner.key"));
  EXPECT_THAT(Fault(), HasSubstr("learner.key is not the key of learner.pem"));
  scratch_.Write("keys/learner.pem", Text("other/learner.pem"));
  EXPECT_THAT(Fault(), HasSubstr("ca.pem does not vouch for learner.pem"));
  scratch_.Write("keys/ca.pem", "hello");
  EXPECT_THAT(Fault(), HasSubstr("ca.pem holds no PEM certificate"));
}

TEST_F(CredentialsFolder, AWeakTokenIsRefusedAndNotQuoted) {
  for (const char* token : {"hunter2", "hunter2 hunter2 hunter2", ""}) {
    scratch_.Write("keys/token", token);
    EXPECT_THAT(Fault(), HasSubstr("token must be one word of 16"));
    EXPECT_THAT(Fault(), testing::Not(HasSubstr("hunter2")));
  }
}

TEST(Certificates, HoldForTenYears) {
  const absl::Time now = absl::Now();
  const Credentials made = Must(NewCredentials(now));
  const absl::Duration year = absl::Hours(24 * 365);
  Must(CheckCertificates(made, Holder::kLearner, now + (10 * year)));
  EXPECT_THAT(
      ErrorOf(CheckCertificates(made, Holder::kLearner, now + (11 * year))),
      HasSubstr("expired"));
}

}  // namespace
}  // namespace spar::rpc
