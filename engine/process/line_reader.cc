#include "engine/process/line_reader.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <string_view>
#include <utility>

#include "base/clock.h"

namespace spar::engine {

bool LineReader::Ready(absl::Duration patience) {
  const absl::Time deadline = SteadyNow() + patience;
  while (!HasNext()) {
    Read(static_cast<int>(
        absl::ToInt64Milliseconds(std::min(patience, absl::Hours(1)))));
    patience = deadline - SteadyNow();
    if (patience <= absl::ZeroDuration()) break;
  }
  return HasNext();
}

std::optional<std::string> LineReader::Next() {
  constexpr int kForever = -1;
  while (!HasNext()) Read(kForever);
  if (lines_.empty()) return std::nullopt;
  std::string line = std::move(lines_.front());
  lines_.pop_front();
  return line;
}

void LineReader::Read(int timeout_milliseconds) {
  pollfd stream = {descriptor_, POLLIN, 0};
  if (poll(&stream, 1, timeout_milliseconds) <= 0) return;
  std::array<char, 4096> buffer;
  const ssize_t size = read(descriptor_, buffer.data(), buffer.size());
  if (size < 0 && (errno == EINTR || errno == EAGAIN)) return;
  if (size <= 0) {
    ended_ = true;
    if (!partial_line_.empty()) lines_.push_back(std::move(partial_line_));
    return;
  }
  for (const char letter : std::string_view(buffer.data(), size)) {
    if (letter == line_end_) {
      lines_.push_back(std::exchange(partial_line_, {}));
    } else if (partial_line_.size() < max_bytes_) {
      partial_line_ += letter;
    }
  }
}

}  // namespace spar::engine
