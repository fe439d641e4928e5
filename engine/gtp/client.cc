#include "engine/gtp/client.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/steady_now.h"
#include "engine/players/outside_player.h"

namespace spar {
namespace {

constexpr size_t kMaxReplyBytes = 1 << 20;

// We send no ids, so the mark stands alone, unlike that of a banner's "=====".
bool StartsReply(std::string_view line) {
  return (line.starts_with('=') || line.starts_with('?')) &&
         (line.size() == 1 || line[1] != line[0]);
}

}  // namespace

absl::StatusOr<std::unique_ptr<GtpClient>> GtpClient::Start(
    std::span<const std::string> words, absl::Duration timeout,
    std::stop_token stop) {
  SPAR_ASSIGN_OR_RETURN(auto process, ChildProcess::Start(words));
  return std::unique_ptr<GtpClient>(
      new GtpClient(std::move(process), timeout, std::move(stop)));
}

GtpClient::~GtpClient() { process_->WriteLine("quit").IgnoreError(); }

absl::StatusOr<std::string> GtpClient::Ask(
    std::string_view command, std::optional<absl::Duration> timeout) {
  const absl::Duration limit = timeout.value_or(timeout_);
  const absl::StatusOr<std::string> reply = Exchange(command, limit);
  if (!reply.ok()) return NoAnswer(*process_, command, limit, reply.status());
  const std::string_view text =
      absl::StripAsciiWhitespace(std::string_view(*reply).substr(1));
  if (reply->starts_with('=')) return std::string(text);
  return Refusal(command, text);
}

absl::StatusOr<bool> GtpClient::Offer(std::string_view command) {
  absl::Status status = Ask(command).status();
  if (status.ok() || IsRefusal(status)) return status.ok();
  return status;
}

absl::StatusOr<std::string> GtpClient::Exchange(std::string_view command,
                                                absl::Duration timeout) {
  SPAR_RETURN_IF_ERROR(process_->WriteLine(command));
  const absl::Time deadline = SteadyNow() + timeout;
  std::string reply;
  while (!StartsReply(reply)) {
    SPAR_ASSIGN_OR_RETURN(reply, process_->ReadLine(deadline, stop_));
  }
  while (reply.size() <= kMaxReplyBytes) {
    SPAR_ASSIGN_OR_RETURN(const std::string line,
                          process_->ReadLine(deadline, stop_));
    if (line.empty()) {
      has_replied_ = true;
      return reply;
    }
    // What seemed to begin the first reply was a banner, such as "? for help".
    if (!has_replied_ && StartsReply(line)) {
      reply = line;
    } else {
      absl::StrAppend(&reply, "\n", line);
    }
  }
  return absl::OutOfRangeError("it wrote a reply of over 1 MiB");
}

}  // namespace spar
