#include "rpc/listener.h"

#include <atomic>
#include <optional>
#include <stop_token>
#include <string>

#include "absl/time/clock.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "rpc/certificates.h"
#include "rpc/connection.h"
#include "tests/support/scripted_learner.h"
#include "tests/support/status.h"

namespace spar::rpc {
namespace {

using ::testing::HasSubstr;

class SecuredListener : public testing::Test {
 protected:
  void Listen(const std::optional<Credentials>& credentials) {
    listener_ =
        Must(Listener::ForService("127.0.0.1:0", learner_, credentials,
                                  Listener::Audience::kOwner, refused_));
  }

  std::string address() const {
    return absl::StrCat("127.0.0.1:", listener_->port());
  }

  // The game that a worker is told, its error, or the first line of its log.
  std::string JoinWith(const std::optional<Credentials>& credentials) {
    std::stop_source stop;
    std::string logged;
    const auto log = [&](std::string_view line) {
      logged = line;
      stop.request_stop();
    };
    const auto config = Connection(address(), v1::ROLE_ACTOR, log, credentials)
                            .Join(stop.get_token());
    if (config.ok()) return config->game();
    return logged.empty() ? ErrorOf(config) : logged;
  }

  const Credentials ours_ = Must(NewCredentials(absl::Now()));
  ScriptedLearner learner_;
  std::atomic<int64_t> refused_ = 0;
  std::unique_ptr<Listener> listener_;
};

TEST_F(SecuredListener, AdmitsOnlyTheWholeToken) {
  Listen(ours_);
  EXPECT_EQ(JoinWith(ours_), "go5");
  for (const std::string& token :
       {ours_.token.substr(1), ours_.token + "0", std::string(64, '0')}) {
    Credentials wrong = ours_;
    wrong.token = token;
    EXPECT_THAT(JoinWith(wrong), HasSubstr("the token is wrong or missing"));
  }
  EXPECT_EQ(refused_, 3);
}

TEST_F(SecuredListener, AWorkerShowsItsTokenToNoOtherLearner) {
  Listen(Must(NewCredentials(absl::Now())));
  EXPECT_THAT(JoinWith(ours_), HasSubstr("ca.pem does not vouch"));
  EXPECT_EQ(refused_, 0);
}

TEST_F(SecuredListener, AWorkerIsToldWhichEndLacksCredentials) {
  Listen(ours_);
  EXPECT_THAT(JoinWith(std::nullopt), HasSubstr("give them here too"));
  listener_.reset();
  ScriptedLearner plain;
  const Serving serving(plain);
  Connection connection(
      serving.address(), v1::ROLE_ACTOR,
      [](std::string_view line) {
        throw std::runtime_error(std::string(line));
      },
      ours_);
  EXPECT_THAT(ErrorOf(connection.Join({})), HasSubstr("does not speak TLS"));
}

TEST_F(SecuredListener, AMessageBeyondTheLimitIsRefusedForGood) {
  Listen(ours_);
  Connection connection(
      address(), v1::ROLE_ACTOR, [](std::string_view) {}, ours_);
  connection.SetBackend(std::string(16 << 20, 'x'));
  const absl::Status status = connection.Join({}).status();
  EXPECT_TRUE(absl::IsInvalidArgument(status)) << status;
  EXPECT_THAT(status.message(), HasSubstr("16777216"));
}

}  // namespace
}  // namespace spar::rpc
