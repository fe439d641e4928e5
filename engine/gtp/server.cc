#include "engine/gtp/server.h"

#include <ostream>

#include "engine/gtp/commands.h"
#include "engine/process/line_reader.h"

namespace spar::engine {

bool GtpServer::Obey(std::string_view line) {
  if (std::optional<GtpRequest> request = ParseGtpRequest(line)) {
    request_ = *std::move(request);
    const absl::StatusOr<std::string> reply =
        gtp::Answer(engine_, *this, request_);
    if (!std::exchange(reply_begun_, false)) {
      output_ << FormatGtpResponse(request_, reply);
    } else if (reply.ok()) {
      output_ << *reply << (reply->empty() ? "\n" : "\n\n");
    } else {
      Warn(reply.status().message());
      output_ << "\n";
    }
    if (!output_.flush() || (reply.ok() && request_.command == "quit"))
      return false;
  }
  const absl::Status status = engine_.Ponder([this] { return !InputComes(); });
  if (!status.ok()) Warn(status.message());
  return true;
}

void GtpServer::BeginReply() {
  reply_begun_ = true;
  output_ << "=" << request_.id << " \n" << std::flush;
}

absl::Status GtpServer::SendLine(std::string_view line) {
  if (output_ << line << "\n" << std::flush) return absl::OkStatus();
  return absl::UnavailableError("the controller has stopped reading");
}

void ServeGtp(GoEngine& engine, const GtpOptions& options, int input,
              std::ostream& output) {
  LineReader lines(input, kMaxGtpLineBytes + 1);
  GtpServer server(
      engine, options,
      [&](absl::Duration patience) { return lines.Ready(patience); }, output);
  while (const std::optional<std::string> line = lines.Next()) {
    if (!server.Obey(*line)) return;
  }
}

}  // namespace spar::engine
