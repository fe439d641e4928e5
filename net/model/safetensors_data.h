#ifndef SPAR_NET_MODEL_SAFETENSORS_DATA_H_
#define SPAR_NET_MODEL_SAFETENSORS_DATA_H_

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "absl/crc/crc32c.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "net/model/byte_source.h"
#include "net/model/model.h"
#include "net/model/safetensors_header.h"

namespace spar::net {

// The checksum of docs/formats.md. It covers the contents and not their
// layout, so that it survives a rewrite by another safetensors library.
class SafetensorsChecksum {
 public:
  static constexpr const char* kKey = "crc32c";

  explicit SafetensorsChecksum(
      const std::map<std::string, std::string, std::less<>>& metadata) {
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

#endif  // SPAR_NET_MODEL_SAFETENSORS_DATA_H_
