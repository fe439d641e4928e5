#include "web/server/http_address.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status.h"

namespace spar::web {
namespace {

TEST(HttpAddress, APortAloneIsOnLoopback) {
  for (const char* text : {"8080", ":8080", "127.0.0.1:8080"})
    EXPECT_EQ(Must(HttpAddress::Parse(text)).Url(), "http://127.0.0.1:8080/");
  EXPECT_EQ(Must(HttpAddress::Parse("[::1]:80")).Url(), "http://[::1]:80/");
}

TEST(HttpAddress, RefusesWhatIsNoAddress) {
  for (const char* text : {"localhost", "65536", "-1", "a b:80", "::1:80"}) {
    EXPECT_THAT(ErrorOf(HttpAddress::Parse(text)),
                testing::HasSubstr("write PORT or HOST:PORT"));
  }
}

TEST(HttpAddress, OnLoopbackItAnswersOnlyToLoopbacksNames) {
  const HttpAddress address;
  for (const char* host : {"localhost", "LocalHost:9", "127.0.0.1:1", "[::1]"})
    EXPECT_TRUE(address.AnswersTo(host)) << host;
  for (const char* host : {"", "spar.example", "localhost.example:80",
                           "127.0.0.1.example", "192.0.2.1:80"})
    EXPECT_FALSE(address.AnswersTo(host)) << host;
}

TEST(HttpAddress, BeyondLoopbackItAlsoAnswersToNumbersAndItsOwnName) {
  const HttpAddress address = {"node.example", 80};
  EXPECT_TRUE(address.AnswersTo("node.example:80"));
  EXPECT_TRUE(address.AnswersTo("192.0.2.1:80"));
  EXPECT_FALSE(address.AnswersTo("other.example:80"));
}

}  // namespace
}  // namespace spar::web
