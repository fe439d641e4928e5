#ifndef SPAR_ENGINE_PROCESS_TCP_H_
#define SPAR_ENGINE_PROCESS_TCP_H_

#include <stop_token>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "engine/process/line_reader.h"

namespace spar::engine {

// An open TCP socket. Addresses are HOST:PORT, in IPv4.
class Socket {
 public:
  // Holds a port, a free one for port 0. Until Listen is called, another
  // program that is told the address may listen there.
  static absl::StatusOr<Socket> Bind(std::string_view address);
  static absl::StatusOr<Socket> Connect(std::string_view address);

  Socket(Socket&& other) noexcept
      : descriptor_(std::exchange(other.descriptor_, -1)) {}
  ~Socket();

  absl::Status Listen() const;
  // Waits for a caller.
  absl::StatusOr<Socket> Accept() const;

  int descriptor() const { return descriptor_; }
  // Of this end, in numbers.
  std::string address() const;

 private:
  explicit Socket(int descriptor) : descriptor_(descriptor) {}

  int descriptor_;
};

// A connection that carries short lines.
class LineSocket {
 public:
  explicit LineSocket(Socket socket);

  // Never waits: a peer that has stopped reading is an error.
  absl::Status WriteLine(std::string_view line) const;

  // Whether ReadLine would return without waiting.
  bool Ready() { return lines_.Ready(); }
  // The next line, without its LF. The deadline is by SteadyNow.
  absl::StatusOr<std::string> ReadLine(
      absl::Time deadline = absl::InfiniteFuture(),
      const std::stop_token& stop = {});

  int descriptor() const { return socket_.descriptor(); }

 private:
  Socket socket_;
  LineReader lines_;
};

}  // namespace spar::engine

#endif  // SPAR_ENGINE_PROCESS_TCP_H_
