#include "base/host.h"
#include "gtest/gtest.h"

namespace spar {
namespace {

HostPort Parsed(std::string_view text) {
  const std::optional<HostPort> parsed = HostPort::Parse(text);
  EXPECT_TRUE(parsed) << text;
  return parsed.value_or(HostPort());
}

TEST(HostPort, IsWrittenAsItIsRead) {
  for (const char* text : {"Node-1.example:0", "127.0.0.1:65535", "[::1]:50"})
    EXPECT_EQ(Parsed(text).ToString(), text);
  EXPECT_EQ(Parsed("[::1]:50").host, "::1");
}

TEST(HostPort, NeedsBothParts) {
  for (const char* text : {"", "50", ":50", "a", "a:", "a:+5", "a:65536",
                           "::1:50", "[a]:50", "[]:50", "@a:50", "a b:50"})
    EXPECT_FALSE(HostPort::Parse(text)) << text;
}

TEST(HostPort, OnlyLoopbacksOwnNamesAreLoopback) {
  for (const char* text : {"localhost:1", "127.8.0.1:1", "[::1]:1"})
    EXPECT_TRUE(Parsed(text).IsLoopback()) << text;
  for (const char* text : {"0.0.0.0:1", "[::]:1", "127.0.0.1.example:1"})
    EXPECT_FALSE(Parsed(text).IsLoopback()) << text;
}

TEST(HostPort, EveryInterfaceIsReachedByTheMachinesName) {
  EXPECT_EQ(Parsed("0.0.0.0:7").Reachable().ToString(), HostName() + ":7");
  EXPECT_EQ(Parsed("[::]:7").Reachable().ToString(), HostName() + ":7");
  EXPECT_EQ(Parsed("node:7").Reachable().ToString(), "node:7");
}

}  // namespace
}  // namespace spar
