#include "net/model/safetensors_data.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "base/status.h"

namespace spar::net {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr size_t kValuesInPiece = 1 << 14;

absl::Status CheckFileSize(ByteSource& source, uint64_t expected) {
  SPAR_ASSIGN_OR_RETURN(const uint64_t size, source.SizeUpTo(expected + 1));
  if (size == expected) return absl::OkStatus();
  if (size < expected) {
    return BadInput("the file is truncated: it has ", size, " of its ",
                    expected, " bytes");
  }
  return BadInput("the file is corrupt: it goes on after the ", expected,
                  " bytes that its header describes");
}

}  // namespace

absl::Status ScanTensors(
    ByteSource& source, const SafetensorsHeader& header,
    absl::FunctionRef<void(const std::string& name, std::span<const float>)>
        visit) {
  SPAR_RETURN_IF_ERROR(CheckFileSize(source, header.file_bytes));
  SafetensorsChecksum checksum(header.metadata);
  std::vector<float> piece(kValuesInPiece);
  char* const room = reinterpret_cast<char*>(piece.data());
  for (const auto& [name, place] : header.tensors) {
    checksum.BeginTensor(name, place.shape);
    for (uint64_t at = place.begin; at < place.end;) {
      const size_t bytes =
          std::min(place.end - at, kValuesInPiece * sizeof(float));
      SPAR_RETURN_IF_ERROR(source.Read(at, {room, bytes}));
      checksum.AddData({room, bytes});
      visit(name, std::span(piece).first(bytes / sizeof(float)));
      at += bytes;
    }
    checksum.EndTensor();
  }
  const auto stated = header.metadata.find(SafetensorsChecksum::kKey);
  if (stated == header.metadata.end() || stated->second != checksum.digits())
    return BadInput("the file is corrupt: its checksum does not match");
  return absl::OkStatus();
}

absl::StatusOr<std::map<std::string, Tensor, std::less<>>> ReadTensors(
    ByteSource& source, const SafetensorsHeader& header) {
  SPAR_RETURN_IF_ERROR(CheckFileSize(source, header.file_bytes));
  std::map<std::string, Tensor, std::less<>> tensors;
  for (const auto& [name, place] : header.tensors) {
    tensors[name].shape = place.shape;
    tensors[name].values.reserve((place.end - place.begin) / sizeof(float));
  }
  SPAR_RETURN_IF_ERROR(
      ScanTensors(source, header, [&](const std::string& name, auto piece) {
        std::vector<float>& values = tensors[name].values;
        values.insert(values.end(), piece.begin(), piece.end());
      }));
  return tensors;
}

}  // namespace spar::net
