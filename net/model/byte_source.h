#ifndef SPAR_NET_MODEL_BYTE_SOURCE_H_
#define SPAR_NET_MODEL_BYTE_SOURCE_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "base/files.h"

namespace spar::net {

// The contents of a file, of which only those parts are read that are wanted.
class ByteSource {
 public:
  // The bytes must outlive the source.
  static std::unique_ptr<ByteSource> Of(std::string_view bytes);
  // A pipe cannot be read twice, so what has come from one stays in memory.
  // Errors do not name the file.
  static absl::StatusOr<std::unique_ptr<ByteSource>> Open(const Path& path);

  virtual ~ByteSource() = default;

  // The number of bytes, or `most` if there are more.
  virtual absl::StatusOr<uint64_t> SizeUpTo(uint64_t most) = 0;
  // Fills `room` with bytes that SizeUpTo has shown to exist.
  virtual absl::Status Read(uint64_t offset, std::span<char> room) = 0;
};

}  // namespace spar::net

#endif  // SPAR_NET_MODEL_BYTE_SOURCE_H_
