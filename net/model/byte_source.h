#ifndef SPAR_NET_MODEL_BYTE_SOURCE_H_
#define SPAR_NET_MODEL_BYTE_SOURCE_H_

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <string>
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

  // The number of bytes, or `most` if there are more.
  absl::StatusOr<uint64_t> SizeUpTo(uint64_t most);
  // Fills `room` with bytes that SizeUpTo has shown to exist.
  absl::Status Read(uint64_t offset, std::span<char> room) const;

 private:
  // Null for bytes in memory, and once a pipe has ended.
  std::unique_ptr<FILE, int (*)(FILE*)> file_ = {nullptr, std::fclose};
  std::optional<uint64_t> file_size_;  // Of a regular file.
  std::string_view bytes_;             // Of any other source.
  std::string piped_;
};

}  // namespace spar::net

#endif  // SPAR_NET_MODEL_BYTE_SOURCE_H_
