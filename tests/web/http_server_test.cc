#include "web/server/http_server.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "engine/process/tcp.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status.h"

namespace spar::web {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

// The head of the reply.
std::string HttpGet(const HttpServer& server, const std::string& target,
                    const std::string& cookies = "a=b") {
  engine::LineSocket socket(
      Must(Socket::Connect(absl::StrCat("127.0.0.1:", server.address().port))));
  Must(socket.WriteLine(absl::StrCat(
      "GET ", target, " HTTP/1.1\r\nHost: localhost\r\nCookie: ", cookies,
      "\r\n\r")));
  std::string head;
  while (!head.ends_with("\r\r")) head += Must(socket.ReadLine());
  return head;
}

TEST(HttpServer, BeyondLoopbackOnlyTheKeyOfItsUrlLetsACallerIn) {
  const auto server = Must(HttpServer::Listen({.host = "0.0.0.0", .port = 0}));
  server->Serve([](const Request&) { return Response{"text/plain", "run"}; });
  const std::string url = server->Url();
  ASSERT_THAT(url, testing::ContainsRegex("/[?]key=[0-9a-f]{32}$"));
  const std::string key = url.substr(url.size() - 32);
  const std::string name = absl::StrCat("spar-", server->address().port, "=");
  const std::string wrong(32, '0');

  const auto refused = StartsWith("HTTP/1.1 403");
  EXPECT_THAT(HttpGet(*server, "/"), refused);
  EXPECT_THAT(HttpGet(*server, "/?key="), refused);
  EXPECT_THAT(HttpGet(*server, "/?key=" + wrong), refused);
  EXPECT_THAT(HttpGet(*server, "/api/run", name + wrong), refused);
  EXPECT_THAT(HttpGet(*server, "/?key=" + key),
              HasSubstr(absl::StrCat("Set-Cookie: ", name, key, "; HttpOnly")));
  EXPECT_THAT(HttpGet(*server, "/api/run", absl::StrCat("a=b; ", name, key)),
              StartsWith("HTTP/1.1 200"));
}

TEST(HttpServer, OnLoopbackItsUrlHasItsPortAndNoKey) {
  const auto server = Must(HttpServer::Listen(Must(ParseHttpAddress("0"))));
  EXPECT_EQ(server->Url(),
            absl::StrCat("http://127.0.0.1:", server->address().port, "/"));
}

}  // namespace
}  // namespace spar::web
