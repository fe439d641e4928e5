#include "net/safetensors.h"

#include <bit>
#include <cstdint>
#include <cstring>
#include <nlohmann/json.hpp>
#include <utility>

#include "absl/crc/crc32c.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"

namespace spar {
namespace {

static_assert(std::endian::native == std::endian::little);

using Json = nlohmann::json;

constexpr uint64_t kLengthBytes = sizeof(uint64_t);
constexpr uint64_t kMaxHeaderBytes = 1 << 20;
constexpr std::string_view kMetadataKey = "__metadata__";
constexpr const char* kChecksumKey = "crc32c";

template <typename... Parts>
absl::Status Refusal(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

std::string_view BytesOf(const Tensor& tensor) {
  return {reinterpret_cast<const char*>(tensor.values.data()),
          tensor.values.size() * sizeof(float)};
}

// Covers the contents and not their layout, so that it survives a rewrite by
// another safetensors library.
std::string Checksum(const Json& metadata,
                     const decltype(Safetensors::tensors)& tensors) {
  absl::crc32c_t crc{0};
  const auto add = [&](std::string_view bytes) {
    crc = absl::ExtendCrc32cByZeroes(absl::ExtendCrc32c(crc, bytes), 1);
  };
  for (const auto& [key, value] : metadata.items()) {
    if (key == kChecksumKey) continue;
    add(key);
    add(value.get<std::string>());
  }
  for (const auto& [name, tensor] : tensors) {
    add(name);
    add(absl::StrJoin(tensor.shape, ","));
    add(BytesOf(tensor));
  }
  return absl::StrFormat("%08x", static_cast<uint32_t>(crc));
}

// Takes the header off the front of `bytes`.
absl::StatusOr<Json> TakeHeader(std::string_view& bytes) {
  if (bytes.empty()) return Refusal("the file is empty");
  if (bytes.size() <= kLengthBytes || bytes[kLengthBytes] != '{')
    return Refusal("not a safetensors file");
  uint64_t length = 0;
  std::memcpy(&length, bytes.data(), kLengthBytes);
  bytes.remove_prefix(kLengthBytes);
  if (length > kMaxHeaderBytes) {
    return Refusal("the header claims ", length, " bytes, but the limit is ",
                   kMaxHeaderBytes);
  }
  if (length > bytes.size())
    return Refusal("the file is truncated inside its header");
  Json header = Json::parse(bytes.substr(0, length), /*cb=*/nullptr,
                            /*allow_exceptions=*/false);
  if (!header.is_object())
    return Refusal("the file is corrupt: its header is not a JSON object");
  bytes.remove_prefix(length);
  return header;
}

absl::Status CheckFormat(const Json& metadata, const FileFormat& format) {
  if (!metadata.is_object() || metadata.value("format", "") != format.name)
    return Refusal("a safetensors file, but not in the ", format.name,
                   " format");
  int version = 0;
  if (!absl::SimpleAtoi(metadata.value("format_version", ""), &version) ||
      version < 1) {
    return Refusal("the file is corrupt: it has no valid format_version");
  }
  if (version > format.version) {
    return Refusal("format version ", version,
                   " is newer than this Spar reads (", format.version,
                   "); upgrade Spar");
  }
  return absl::OkStatus();
}

// `unclaimed` counts the bytes of `data` that no earlier tensor has taken.
absl::StatusOr<Tensor> ReadTensor(const std::string& name, const Json& entry,
                                  std::string_view data, uint64_t& unclaimed) {
  if (entry.at("dtype") != "F32")
    return Refusal("tensor ", name, " is not float32");
  const auto begin = entry.at("data_offsets").at(0).get<uint64_t>();
  const auto end = entry.at("data_offsets").at(1).get<uint64_t>();
  if (end > data.size())
    return Refusal("the file is truncated: tensor ", name,
                   " runs past its end");

  Tensor tensor;
  entry.at("shape").get_to(tensor.shape);
  uint64_t size = sizeof(float);
  bool valid = begin <= end;
  for (const int64_t extent : tensor.shape)
    valid &= extent >= 0 && !__builtin_mul_overflow(size, extent, &size);
  if (!valid || size != end - begin || size > unclaimed) {
    return Refusal("the file is corrupt: the shape and offsets of tensor ",
                   name, " disagree");
  }
  unclaimed -= size;
  tensor.values.resize(size / sizeof(float));
  data.copy(reinterpret_cast<char*>(tensor.values.data()), size, begin);
  return tensor;
}

absl::StatusOr<Safetensors> ReadContents(Json header, std::string_view data,
                                         const FileFormat& format) {
  const Json metadata = std::move(header[kMetadataKey]);
  SPAR_RETURN_IF_ERROR(CheckFormat(metadata, format));

  Safetensors contents;
  uint64_t unclaimed = data.size();
  for (const auto& [name, entry] : header.items()) {
    if (name == kMetadataKey) continue;
    SPAR_ASSIGN_OR_RETURN(
        contents.tensors[name],
        ReadTensor(absl::CEscape(name), entry, data, unclaimed));
  }
  if (unclaimed > 0)
    return Refusal("the file is corrupt: ", unclaimed,
                   " bytes are in no tensor");
  if (metadata.value(kChecksumKey, "") != Checksum(metadata, contents.tensors))
    return Refusal("the file is corrupt: its checksum does not match");

  metadata.get_to(contents.metadata);
  for (const char* key : {"format", "format_version", kChecksumKey})
    contents.metadata.erase(key);
  return contents;
}

}  // namespace

std::string SerializeSafetensors(const Safetensors& contents,
                                 const FileFormat& format) {
  Json metadata = contents.metadata;
  metadata["format"] = format.name;
  metadata["format_version"] = absl::StrCat(format.version);
  metadata = Json::parse(metadata.dump(-1, ' ', /*ensure_ascii=*/false,
                                       Json::error_handler_t::replace));
  metadata[kChecksumKey] = Checksum(metadata, contents.tensors);

  Json header;
  header[kMetadataKey] = std::move(metadata);
  uint64_t offset = 0;
  for (const auto& [name, tensor] : contents.tensors) {
    const uint64_t end = offset + BytesOf(tensor).size();
    header[name] = {{"dtype", "F32"},
                    {"shape", tensor.shape},
                    {"data_offsets", {offset, end}}};
    offset = end;
  }

  std::string text = header.dump();
  while (text.size() % kLengthBytes != 0) text += ' ';
  const uint64_t length = text.size();
  std::string bytes(reinterpret_cast<const char*>(&length), kLengthBytes);
  bytes.reserve(kLengthBytes + length + offset);
  bytes += text;
  for (const auto& [name, tensor] : contents.tensors) bytes += BytesOf(tensor);
  return bytes;
}

absl::StatusOr<Safetensors> ParseSafetensors(std::string_view bytes,
                                             const FileFormat& format) {
  SPAR_ASSIGN_OR_RETURN(Json header, TakeHeader(bytes));
  try {
    return ReadContents(std::move(header), bytes, format);
  } catch (const Json::exception& error) {
    return Refusal("the file is corrupt: in its header, ", error.what());
  }
}

}  // namespace spar
