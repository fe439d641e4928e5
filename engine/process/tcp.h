#ifndef SPAR_ENGINE_PROCESS_TCP_H_
#define SPAR_ENGINE_PROCESS_TCP_H_

#include <stop_token>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "base/socket.h"
#include "engine/process/line_reader.h"

namespace spar::engine {

// A connection that carries short lines.
class LineSocket {
 public:
  explicit LineSocket(Socket socket, char line_end = '\n');

  // Never waits: a peer that has stopped reading is an error.
  absl::Status WriteLine(std::string_view line) const;

  // Whether ReadLine would return without waiting.
  bool Ready() { return lines_.Ready(); }
  // The next line, without its end. The deadline is by SteadyNow.
  absl::StatusOr<std::string> ReadLine(
      absl::Time deadline = absl::InfiniteFuture(),
      const std::stop_token& stop = {});

  int descriptor() const { return socket_.descriptor(); }

 private:
  Socket socket_;
  char line_end_;
  LineReader lines_;
};

}  // namespace spar::engine

#endif  // SPAR_ENGINE_PROCESS_TCP_H_
