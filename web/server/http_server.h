#ifndef SPAR_WEB_SERVER_HTTP_SERVER_H_
#define SPAR_WEB_SERVER_HTTP_SERVER_H_

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "base/host.h"

namespace spar::web {

struct Request {
  std::string method = "GET";  // Or "POST".
  std::string path;
  std::map<std::string, std::string> query = {};
  std::string body = {};
};

struct Response {
  std::string type;
  std::string body;
  std::string file_name = {};  // Makes it a download.
  std::string version = {};    // Lets a browser keep it until this changes.
};

// Called from many threads at once. An error goes out as plain text.
using Handler = std::function<absl::StatusOr<Response>(const Request&)>;

// Reads --http: HOST:PORT, or a PORT or :PORT on loopback.
absl::StatusOr<HostPort> ParseHttpAddress(std::string_view text);

// Whether a request's Host header means a server that listens at `address`. Any
// other name may be a stranger's, made to point at this machine.
bool AnswersTo(const HostPort& address, std::string_view host_header);

// Serves for as long as it exists, and only requests that name this server and
// do not come from another site's page. Beyond loopback a caller must also have
// the random key that is in its URL.
class HttpServer {
 public:
  // Until Serve is called, requests are told to come back later.
  static absl::StatusOr<std::unique_ptr<HttpServer>> Listen(
      const HostPort& address);
  // Waits for the requests in progress.
  virtual ~HttpServer() = default;

  virtual void Serve(Handler handler) = 0;
  // With the port that it was given.
  virtual const HostPort& address() const = 0;
  // What to open in a browser.
  virtual std::string Url() const = 0;
};

}  // namespace spar::web

#endif  // SPAR_WEB_SERVER_HTTP_SERVER_H_
