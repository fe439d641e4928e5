#include "base/local_peer.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/socket.h"
#include "gtest/gtest.h"

namespace spar {
namespace {

TEST(LocalPeer, IsTheOwnerOnlyWhileItHoldsItsSocket) {
  sockaddr_in place = {};
  place.sin_family = AF_INET;
  place.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  const auto* address = reinterpret_cast<sockaddr*>(&place);
  const int listener = socket(AF_INET, SOCK_STREAM, 0);
  ASSERT_EQ(bind(listener, address, sizeof place), 0);
  ASSERT_EQ(listen(listener, 1), 0);
  place.sin_port = htons(NearEndOf(listener).port);
  const int caller = socket(AF_INET, SOCK_STREAM, 0);
  ASSERT_EQ(connect(caller, address, sizeof place), 0);
  const int accepted = accept(listener, nullptr, nullptr);

  EXPECT_TRUE(CheckPeerIsOwner(accepted).ok());
  close(caller);
  EXPECT_TRUE(absl::IsPermissionDenied(CheckPeerIsOwner(accepted)));
  close(accepted);
  close(listener);
}

}  // namespace
}  // namespace spar
