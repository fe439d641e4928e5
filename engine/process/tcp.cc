#include "engine/process/tcp.h"

#include <poll.h>
#include <sys/socket.h>

#include <optional>
#include <utility>

#include "base/clock.h"

namespace spar::engine {
namespace {

constexpr size_t kMaxLineBytes = 4096;

absl::Status Closed() {
  return absl::UnavailableError("it closed the connection");
}

}  // namespace

LineSocket::LineSocket(Socket socket, char line_end)
    : socket_(std::move(socket)),
      line_end_(line_end),
      lines_(socket_.descriptor(), kMaxLineBytes, line_end) {}

absl::Status LineSocket::WriteLine(std::string_view line) const {
  const std::string text = std::string(line) + line_end_;
  const ssize_t sent =
      send(descriptor(), text.data(), text.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
  return sent == std::ssize(text) ? absl::OkStatus() : Closed();
}

absl::StatusOr<std::string> LineSocket::ReadLine(absl::Time deadline,
                                                 const std::stop_token& stop) {
  while (!Ready()) {
    if (stop.stop_requested()) return absl::CancelledError("it was stopped");
    if (SteadyNow() > deadline)
      return absl::DeadlineExceededError("it did not answer in time");
    pollfd stream = {descriptor(), POLLIN, 0};
    poll(&stream, 1, kPollMilliseconds);
  }
  std::optional<std::string> line = lines_.Next();
  if (!line) return Closed();
  return *std::move(line);
}

}  // namespace spar::engine
