#ifndef SPAR_NET_MODEL_SAFETENSORS_H_
#define SPAR_NET_MODEL_SAFETENSORS_H_

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "net/model/model.h"

namespace spar::net {

// Named float32 tensors and strings, as a .safetensors file holds them.
struct Safetensors {
  std::map<std::string, std::string, std::less<>> metadata;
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

}  // namespace spar::net

#endif  // SPAR_NET_MODEL_SAFETENSORS_H_
