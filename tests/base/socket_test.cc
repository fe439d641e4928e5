#include "base/socket.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status.h"

namespace spar {
namespace {

TEST(Socket, AHostsAddressesShareOnePort) {
  const std::vector<Socket> sockets = Must(Socket::BindAll("localhost:0"));
  const int port = NearEndOf(sockets.front().descriptor()).port;
  EXPECT_NE(port, 0);
  for (const Socket& socket : sockets)
    EXPECT_EQ(NearEndOf(socket.descriptor()).port, port);
}

TEST(Socket, APortIsTakenOnceItIsListenedOn) {
  const Socket first = Must(Socket::Bind("127.0.0.1:0"));
  Must(Socket::BindAll(first.address()));
  Must(first.Listen());
  EXPECT_EQ(ErrorOf(Socket::BindAll(first.address())),
            "cannot listen on " + first.address() + ": Address already in use");
}

TEST(Socket, ASingleSocketIsIpv4) {
  EXPECT_EQ(ErrorOf(Socket::Bind("[::]:0")),
            "[::]:0 is not an address in IPv4");
}

}  // namespace
}  // namespace spar
