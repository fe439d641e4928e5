#include "web/server/http_server.h"

#include <httplib.h>
#include <sys/socket.h>

#include <cerrno>
#include <functional>
#include <optional>
#include <random>
#include <system_error>
#include <thread>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/synchronization/notification.h"
#include "base/host.h"
#include "base/local_peer.h"
#include "base/status.h"
#include "rpc/certificates.h"

namespace spar::web {
namespace {

constexpr size_t kMaxBodyBytes = 256 << 10;
// A browser keeps six connections open, and each holds a thread. The library's
// growing pool can leave a new connection waiting until an old one closes, so
// all are started at once.
constexpr size_t kThreads = 64;

// Plotly writes styles into the page. Nothing may come from anywhere else.
constexpr const char* kContentPolicy =
    "default-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'";

int HttpStatusOf(const absl::Status& status) {
  switch (status.code()) {
    case absl::StatusCode::kInvalidArgument:
      return httplib::BadRequest_400;
    case absl::StatusCode::kPermissionDenied:
      return httplib::Forbidden_403;
    case absl::StatusCode::kNotFound:
      return httplib::NotFound_404;
    case absl::StatusCode::kAborted:
      return httplib::Conflict_409;
    case absl::StatusCode::kUnavailable:
      return httplib::ServiceUnavailable_503;
    default:
      return httplib::InternalServerError_500;
  }
}

void WriteError(std::string_view message, httplib::Response& response) {
  response.set_content(std::string(message), "text/plain; charset=utf-8");
}

std::string UrlOf(const HostPort& address) {
  return absl::AsciiStrToLower(
      absl::StrCat("http://", address.Reachable().ToString(), "/"));
}

absl::Status CheckCaller(const HostPort& address,
                         const httplib::Request& request) {
  if (address.IsLoopback()) {
    SPAR_RETURN_IF_ERROR(
        CheckPeerIsOwner({request.local_addr, request.local_port},
                         {request.remote_addr, request.remote_port}));
  }
  const std::string host = request.get_header_value("Host");
  if (!AnswersTo(address, host)) {
    return absl::PermissionDeniedError(absl::StrCat(
        "this server does not answer to '", host, "'; open ", UrlOf(address)));
  }
  // Another site may link to the page, and do no more. A browser sends no JSON
  // to another site without its leave.
  const std::string site = request.get_header_value("Sec-Fetch-Site");
  if (request.path != "/" && (site == "cross-site" || site == "same-site"))
    return absl::PermissionDeniedError("this server answers its own page only");
  if (request.method == "POST" &&
      !request.get_header_value("Content-Type").starts_with("application/json"))
    return absl::InvalidArgumentError("the body must be application/json");
  return absl::OkStatus();
}

std::string NewPageKey() {
  std::random_device random("/dev/urandom");
  return absl::StrFormat("%08x%08x%08x%08x", random(), random(), random(),
                         random());
}

class HttplibServer final : public HttpServer {
 public:
  explicit HttplibServer(HostPort address)
      : address_(std::move(address)),
        key_(address_.IsLoopback() ? "" : NewPageKey()) {
    server_.new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
    // The library's own options would let two servers share a port.
    server_.set_socket_options([](int socket) {
      const int on = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
    });
    server_.set_tcp_nodelay(true);
    server_.set_payload_max_length(kMaxBodyBytes);
    server_.set_default_headers({{"Content-Security-Policy", kContentPolicy},
                                 {"X-Content-Type-Options", "nosniff"},
                                 {"Cache-Control", "no-cache"}});
    server_.set_error_handler(
        [](const httplib::Request&, httplib::Response& response) {
          if (response.body.empty())
            WriteError(httplib::status_message(response.status), response);
        });
    const auto respond = std::bind_front(&HttplibServer::Respond, this);
    server_.Get(".*", respond);
    server_.Post(".*", httplib::Server::Handler(respond));
  }
  ~HttplibServer() override { server_.stop(); }

  absl::Status Start() {
    const int wanted = address_.port;
    errno = 0;
    if (wanted == 0) {
      address_.port = server_.bind_to_any_port(address_.host);
    } else if (!server_.bind_to_port(address_.host, wanted)) {
      address_.port = -1;
    }
    if (const int cause = errno; address_.port < 0) {
      const bool from_bind =
          cause == EADDRINUSE || cause == EACCES || cause == EADDRNOTAVAIL;
      return absl::FailedPreconditionError(absl::StrCat(
          "cannot serve the page on ", address_.host, ":", wanted, ": ",
          from_bind ? std::generic_category().message(cause) : "no such host"));
    }
    thread_ = std::jthread([this] { server_.listen_after_bind(); });
    server_.wait_until_ready();
    return absl::OkStatus();
  }

  void Serve(Handler handler) override {
    handler_ = std::move(handler);
    serving_.Notify();
  }
  const HostPort& address() const override { return address_; }
  std::string Url() const override {
    return absl::StrCat(UrlOf(address_), key_.empty() ? "" : "?key=", key_);
  }

 private:
  // The key comes in the URL once, and in a cookie from then on. A browser
  // shares its cookies among a host's ports, so the port is in the name.
  absl::Status CheckKey(const httplib::Request& request,
                        httplib::Response& response) const {
    if (key_.empty()) return absl::OkStatus();
    const std::string name = absl::StrCat("spar-", address_.port, "=");
    if (rpc::AreSameSecret(request.get_param_value("key"), key_)) {
      response.set_header("Set-Cookie",
                          absl::StrCat(name, key_, "; HttpOnly; SameSite=Lax"));
      return absl::OkStatus();
    }
    const std::string cookies = request.get_header_value("Cookie");
    for (std::string_view cookie : absl::StrSplit(cookies, "; ")) {
      if (absl::ConsumePrefix(&cookie, name) &&
          rpc::AreSameSecret(cookie, key_))
        return absl::OkStatus();
    }
    return absl::PermissionDeniedError(
        "this page needs its key; open the whole address that Spar printed");
  }

  absl::StatusOr<Response> Answer(const httplib::Request& request,
                                  httplib::Response& response) const {
    SPAR_RETURN_IF_ERROR(CheckCaller(address_, request));
    SPAR_RETURN_IF_ERROR(CheckKey(request, response));
    if (!serving_.HasBeenNotified())
      return absl::UnavailableError("Spar is starting; try again in a moment");
    return handler_({.method = request.method == "POST" ? "POST" : "GET",
                     .path = request.path,
                     .query = {request.params.begin(), request.params.end()},
                     .body = request.body});
  }

  void Respond(const httplib::Request& request,
               httplib::Response& response) const {
    absl::StatusOr<Response> answer = Answer(request, response);
    if (!answer.ok()) {
      response.status = HttpStatusOf(answer.status());
      WriteError(answer.status().message(), response);
      return;
    }
    if (!answer->version.empty()) {
      const std::string tag = absl::StrCat("\"", answer->version, "\"");
      response.set_header("ETag", tag);
      if (request.get_header_value("If-None-Match") == tag) {
        response.status = httplib::NotModified_304;
        return;
      }
    }
    if (!answer->file_name.empty()) {
      response.set_header(
          "Content-Disposition",
          absl::StrCat("attachment; filename=\"", answer->file_name, "\""));
    }
    response.set_content(std::move(answer->body), answer->type);
  }

  HostPort address_;
  std::string key_;  // Empty on loopback.
  Handler handler_;
  absl::Notification serving_;
  httplib::Server server_;
  std::jthread thread_;
};

}  // namespace

absl::StatusOr<HostPort> ParseHttpAddress(std::string_view text) {
  if (auto address = HostPort::ParseOrLoopback(absl::AsciiStrToLower(text)))
    return *address;
  return BadInput("--http ", text,
                  ": write PORT or HOST:PORT, such as 127.0.0.1:8080");
}

// The port is not compared, as an SSH tunnel may change it.
bool AnswersTo(const HostPort& address, std::string_view host_header) {
  const std::string header = absl::AsciiStrToLower(host_header);
  std::optional<HostPort> named = HostPort::Parse(header);
  if (!named) named = HostPort::Parse(header + ":80");
  if (!named) return false;
  return named->IsLoopback() ||
         (!address.IsLoopback() &&
          (named->IsNumeric() || named->host == address.host ||
           named->host == absl::AsciiStrToLower(HostName())));
}

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Listen(
    const HostPort& address) {
  auto server = std::make_unique<HttplibServer>(address);
  SPAR_RETURN_IF_ERROR(server->Start());
  return server;
}

}  // namespace spar::web
