#ifndef SPAR_NET_MODEL_SAFETENSORS_H_
#define SPAR_NET_MODEL_SAFETENSORS_H_

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/crc/crc32c.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "net/model/byte_source.h"
#include "net/model/model.h"

namespace spar::net {

using SafetensorsMetadata = std::map<std::string, std::string, std::less<>>;

// Named float32 tensors and strings, as a .safetensors file holds them.
struct Safetensors {
  SafetensorsMetadata metadata;
  std::map<std::string, Tensor, std::less<>> tensors;

  bool operator==(const Safetensors&) const = default;
};

// What a file is for, such as {"spar-model", 1}.
struct FileFormat {
  std::string_view name;
  int version = 0;
};

// Adds the metadata `format`, `format_version` and `crc32c`. Bytes in the
// metadata that are not UTF-8 become U+FFFD.
std::string SerializeSafetensors(const Safetensors& contents,
                                 const FileFormat& format);

// Refuses a file that is damaged, of another format or of a newer version.
// The result holds no more values than `bytes` does.
absl::StatusOr<Safetensors> ParseSafetensors(std::string_view bytes,
                                             const FileFormat& format);

// The rest reads a file in steps, so that a caller can judge it before taking
// memory for its values.

// Where a tensor's values lie, in bytes from the start of the file.
struct TensorPlace {
  std::vector<int64_t> shape;
  uint64_t begin = 0;
  uint64_t end = 0;
};

// What a .safetensors file says of itself. Its tensors fill the rest of the
// file, with no gap and no overlap.
struct SafetensorsHeader {
  SafetensorsMetadata metadata;
  std::map<std::string, TensorPlace, std::less<>> tensors;
  uint64_t file_bytes = 0;
};

// Reads no more than the header, which has at most 1 MiB. Refuses one that is
// damaged, of another format or of a newer version.
absl::StatusOr<SafetensorsHeader> ReadSafetensorsHeader(
    ByteSource& source, const FileFormat& format);

// A name from a file, made short and printable for an error.
std::string PrintableName(std::string_view name);

// The checksum of docs/formats.md. It covers the contents and not their
// layout, so that it survives a rewrite by another safetensors library.
class SafetensorsChecksum {
 public:
  static constexpr const char* kKey = "crc32c";

  explicit SafetensorsChecksum(const SafetensorsMetadata& metadata) {
    for (const auto& [key, value] : metadata) {
      if (key == kKey) continue;
      AddText(key);
      AddText(value);
    }
  }

  // For each tensor, in the order of their names.
  void BeginTensor(std::string_view name, std::span<const int64_t> shape) {
    AddText(name);
    AddText(absl::StrJoin(shape, ","));
  }
  void AddData(std::string_view bytes) {
    crc_ = absl::ExtendCrc32c(crc_, bytes);
  }
  void EndTensor() { AddText(""); }

  std::string digits() const {
    return absl::StrFormat("%08x", static_cast<uint32_t>(crc_));
  }

 private:
  void AddText(std::string_view text) {
    crc_ = absl::ExtendCrc32cByZeroes(absl::ExtendCrc32c(crc_, text), 1);
  }

  absl::crc32c_t crc_{0};
};

// Both refuse a file whose size or checksum is not that of its header.

// Shows `visit` each tensor's values, a small piece at a time, and keeps none.
absl::Status ScanTensors(
    ByteSource& source, const SafetensorsHeader& header,
    absl::FunctionRef<void(const std::string& name, std::span<const float>)>
        visit);

// The result holds no more values than the file does.
absl::StatusOr<std::map<std::string, Tensor, std::less<>>> ReadTensors(
    ByteSource& source, const SafetensorsHeader& header);

}  // namespace spar::net

#endif  // SPAR_NET_MODEL_SAFETENSORS_H_
