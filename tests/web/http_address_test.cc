#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status.h"
#include "web/server/http_server.h"

namespace spar::web {
namespace {

TEST(HttpAddress, APortAloneIsOnLoopback) {
  for (const char* text : {"8080", ":8080", "127.0.0.1:8080"})
    EXPECT_EQ(Must(ParseHttpAddress(text)).ToString(), "127.0.0.1:8080");
  EXPECT_EQ(Must(ParseHttpAddress("[::1]:80")).ToString(), "[::1]:80");
}

TEST(HttpAddress, RefusesWhatIsNoAddress) {
  for (const char* text : {"localhost", "65536", "-1", "a b:80", "::1:80"}) {
    EXPECT_THAT(ErrorOf(ParseHttpAddress(text)),
                testing::HasSubstr("write PORT or HOST:PORT"));
  }
}

TEST(HttpAddress, OnLoopbackItAnswersOnlyToLoopbacksNames) {
  const HostPort address;
  for (const char* host : {"localhost", "LocalHost:9", "127.0.0.1:1", "[::1]"})
    EXPECT_TRUE(AnswersTo(address, host)) << host;
  for (const char* host : {"", "spar.example", "localhost.example:80",
                           "127.0.0.1.example", "192.0.2.1:80"})
    EXPECT_FALSE(AnswersTo(address, host)) << host;
}

TEST(HttpAddress, BeyondLoopbackItAlsoAnswersToNumbersAndItsOwnName) {
  const HostPort address = {"node.example", 80};
  EXPECT_TRUE(AnswersTo(address, "node.example:80"));
  EXPECT_TRUE(AnswersTo(address, "192.0.2.1:80"));
  EXPECT_FALSE(AnswersTo(address, "other.example:80"));
}

}  // namespace
}  // namespace spar::web
