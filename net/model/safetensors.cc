#include "net/model/safetensors.h"

#include <cstdint>
#include <memory>
#include <nlohmann/json.hpp>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "net/model/byte_source.h"
#include "net/model/safetensors_data.h"
#include "net/model/safetensors_header.h"

namespace spar::net {
namespace {

using Json = nlohmann::json;
using Metadata = decltype(Safetensors::metadata);

std::string_view BytesOf(const Tensor& tensor) {
  return {reinterpret_cast<const char*>(tensor.values.data()),
          tensor.values.size() * sizeof(float)};
}

Json StoredMetadata(const Safetensors& contents, const FileFormat& format) {
  Json metadata = contents.metadata;
  metadata["format"] = format.name;
  metadata["format_version"] = absl::StrCat(format.version);
  metadata = Json::parse(metadata.dump(-1, ' ', /*ensure_ascii=*/false,
                                       Json::error_handler_t::replace));

  SafetensorsChecksum checksum(metadata.get<Metadata>());
  for (const auto& [name, tensor] : contents.tensors) {
    checksum.BeginTensor(name, tensor.shape);
    checksum.AddData(BytesOf(tensor));
    checksum.EndTensor();
  }
  metadata[SafetensorsChecksum::kKey] = checksum.digits();
  return metadata;
}

}  // namespace

std::string SerializeSafetensors(const Safetensors& contents,
                                 const FileFormat& format) {
  Json header;
  header["__metadata__"] = StoredMetadata(contents, format);
  uint64_t offset = 0;
  for (const auto& [name, tensor] : contents.tensors) {
    const uint64_t end = offset + BytesOf(tensor).size();
    header[name] = {{"dtype", "F32"},
                    {"shape", tensor.shape},
                    {"data_offsets", {offset, end}}};
    offset = end;
  }

  std::string text = header.dump();
  while (text.size() % sizeof(uint64_t) != 0) text += ' ';
  const uint64_t length = text.size();
  std::string bytes(reinterpret_cast<const char*>(&length), sizeof(length));
  bytes.reserve(sizeof(length) + length + offset);
  bytes += text;
  for (const auto& [name, tensor] : contents.tensors) bytes += BytesOf(tensor);
  return bytes;
}

absl::StatusOr<Safetensors> ParseSafetensors(std::string_view bytes,
                                             const FileFormat& format) {
  const std::unique_ptr<ByteSource> source = ByteSource::Of(bytes);
  SPAR_ASSIGN_OR_RETURN(SafetensorsHeader header,
                        ReadSafetensorsHeader(*source, format));
  Safetensors contents;
  SPAR_ASSIGN_OR_RETURN(contents.tensors, ReadTensors(*source, header));
  contents.metadata = std::move(header.metadata);
  for (const char* key :
       {"format", "format_version", SafetensorsChecksum::kKey})
    contents.metadata.erase(key);
  return contents;
}

}  // namespace spar::net
