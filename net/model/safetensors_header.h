#ifndef SPAR_NET_MODEL_SAFETENSORS_HEADER_H_
#define SPAR_NET_MODEL_SAFETENSORS_HEADER_H_

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "net/model/byte_source.h"
#include "net/model/safetensors.h"

namespace spar::net {

// Where a tensor's values lie, in bytes from the start of the file.
struct TensorPlace {
  std::vector<int64_t> shape;
  uint64_t begin = 0;
  uint64_t end = 0;
};

// What a .safetensors file says of itself. Its tensors fill the rest of the
// file, with no gap and no overlap.
struct SafetensorsHeader {
  std::map<std::string, std::string, std::less<>> metadata;
  std::map<std::string, TensorPlace, std::less<>> tensors;
  uint64_t file_bytes = 0;
};

// Reads no more than the header, which has at most 1 MiB. Refuses one that is
// damaged, of another format or of a newer version.
absl::StatusOr<SafetensorsHeader> ReadSafetensorsHeader(
    ByteSource& source, const FileFormat& format);

// A name from a file, made short and printable for an error.
std::string PrintableName(std::string_view name);

}  // namespace spar::net

#endif  // SPAR_NET_MODEL_SAFETENSORS_HEADER_H_
