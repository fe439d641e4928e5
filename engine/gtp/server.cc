#include "engine/gtp/server.h"

#include <algorithm>
#include <ostream>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "engine/gtp/commands.h"
#include "engine/process/line_reader.h"
#include "games/formats/text.h"

namespace spar::engine {

std::optional<GtpRequest> ParseGtpRequest(std::string_view line) {
  line = line.substr(0, line.find('#'));
  std::string clean(absl::StripPrefix(line, kByteOrderMark));
  std::ranges::replace(clean, '\t', ' ');
  std::erase_if(clean, absl::ascii_iscntrl);
  const std::vector<std::string> words =
      absl::StrSplit(clean, ' ', absl::SkipEmpty());
  if (words.empty()) return std::nullopt;

  GtpRequest request;
  auto word = words.begin();
  if (std::ranges::all_of(*word, absl::ascii_isdigit)) request.id = *word++;
  if (word != words.end()) request.command = *word++;
  request.arguments.assign(word, words.end());
  request.too_long = line.size() > kMaxGtpLineBytes;
  return request;
}

std::string FormatGtpResponse(const GtpRequest& request,
                              const absl::StatusOr<std::string>& result) {
  const std::string_view text =
      result.ok() ? std::string_view(*result) : result.status().message();
  return absl::StrCat(
      result.ok() ? "=" : "?", request.id, text.starts_with('\n') ? " \n" : " ",
      absl::StrJoin(absl::StrSplit(text, '\n', absl::SkipWhitespace()), "\n"),
      "\n\n");
}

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
