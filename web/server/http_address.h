#ifndef SPAR_WEB_SERVER_HTTP_ADDRESS_H_
#define SPAR_WEB_SERVER_HTTP_ADDRESS_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace spar::web {

struct HttpAddress {
  std::string host = "127.0.0.1";  // An IPv6 address has no brackets.
  int port = 0;                    // 0 is any free one.

  // Reads HOST:PORT, or a PORT or :PORT on loopback.
  static absl::StatusOr<HttpAddress> Parse(std::string_view text);

  bool IsLoopback() const;
  // What to open in a browser.
  std::string Url() const;
  // Whether a request's Host header means a server that listens here. Any
  // other name may be a stranger's, made to point at this machine.
  bool AnswersTo(std::string_view host_header) const;
};

}  // namespace spar::web

#endif  // SPAR_WEB_SERVER_HTTP_ADDRESS_H_
