#include "export/deflate.h"

#include <zlib.h>

#include <limits>

namespace spar::exports {

absl::StatusOr<std::string> Deflate(std::string_view bytes, Wrapping wrapping) {
  if (bytes.size() > std::numeric_limits<int>::max())
    return absl::InvalidArgumentError("cannot compress 2 GiB or more");
  constexpr int kGzipHeader = 16;
  constexpr int kMemoryLevel = 8;
  const int window =
      wrapping == Wrapping::kGzip ? MAX_WBITS + kGzipHeader : -MAX_WBITS;
  z_stream stream = {};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, window, kMemoryLevel,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    return absl::InternalError("zlib cannot start");
  }
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  const int result = deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  if (result != Z_STREAM_END) return absl::InternalError("zlib failed");
  return packed;
}

}  // namespace spar::exports
