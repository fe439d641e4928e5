#ifndef SPAR_ENGINE_GTP_SERVER_H_
#define SPAR_ENGINE_GTP_SERVER_H_

#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "engine/gtp/go_engine.h"
#include "engine/process/gtp_framing.h"

namespace spar::engine {

struct GtpOptions {
  std::string name = "Spar";
  std::string version;
  // Takes the causes for which the protocol's failures have no room.
  std::function<void(std::string_view)> warn = [](std::string_view) {};
};

// Answers commands of the Go Text Protocol.
class GtpServer {
 public:
  // Whether another line, or the end of the input, comes within so long.
  using Listener = std::function<bool(absl::Duration)>;

  GtpServer(GoEngine& engine, GtpOptions options, Listener listen,
            std::ostream& output)
      : engine_(engine),
        options_(std::move(options)),
        listen_(std::move(listen)),
        output_(output) {}

  // Answers a line, and then ponders until the next one comes. False after
  // `quit`, or a failure to write.
  bool Obey(std::string_view line);

  // The rest is for the commands.
  const GtpOptions& options() const { return options_; }
  void Warn(std::string_view cause) const { options_.warn(cause); }
  bool InputComes(absl::Duration patience = absl::ZeroDuration()) {
    return listen_(patience);
  }
  // Reports success at once, so that lines can follow as they become known. The
  // command's own reply is then the last of them.
  void BeginReply();
  absl::Status SendLine(std::string_view line);

 private:
  GoEngine& engine_;
  GtpOptions options_;
  Listener listen_;
  std::ostream& output_;
  GtpRequest request_;  // That is being answered.
  bool reply_begun_ = false;
};

// Obeys the lines of a file descriptor, until `quit` or their end.
void ServeGtp(GoEngine& engine, const GtpOptions& options, int input,
              std::ostream& output);

}  // namespace spar::engine

#endif  // SPAR_ENGINE_GTP_SERVER_H_
