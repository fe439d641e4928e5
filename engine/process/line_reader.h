#ifndef SPAR_ENGINE_PROCESS_LINE_READER_H_
#define SPAR_ENGINE_PROCESS_LINE_READER_H_

#include <cstddef>
#include <deque>
#include <optional>
#include <string>

#include "absl/time/time.h"

namespace spar::engine {

// The lines of a file descriptor, for a reader with other work to do.
class LineReader {
 public:
  // A line is cut short at `max_bytes`. The descriptor stays the caller's.
  LineReader(int descriptor, size_t max_bytes, char line_end = '\n')
      : descriptor_(descriptor), max_bytes_(max_bytes), line_end_(line_end) {}

  // Whether Next would return without waiting, now or within `patience`.
  bool Ready(absl::Duration patience = absl::ZeroDuration());
  // The next line without its end, or nothing at the end of the input.
  std::optional<std::string> Next();

 private:
  bool HasNext() const { return ended_ || !lines_.empty(); }
  void Read(int timeout_milliseconds);

  int descriptor_;
  size_t max_bytes_;
  char line_end_;
  std::deque<std::string> lines_;
  std::string partial_line_;
  bool ended_ = false;
};

}  // namespace spar::engine

#endif  // SPAR_ENGINE_PROCESS_LINE_READER_H_
