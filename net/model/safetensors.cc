#include "net/model/safetensors.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"

namespace spar::net {
namespace {

using Json = nlohmann::json;

static_assert(std::endian::native == std::endian::little);

constexpr const char* kMetadata = "__metadata__";
constexpr size_t kValuesInPiece = 1 << 14;
constexpr uint64_t kHeaderStart = sizeof(uint64_t);
constexpr uint64_t kMaxHeaderBytes = 1 << 20;
// More than the tensors that fit in a header have. Each takes memory to parse.
constexpr int kMaxBrackets = 1 << 16;
constexpr size_t kMaxDimensions = 8;
// No sum of a header's numbers can overflow below this.
constexpr uint64_t kMaxNumber = uint64_t{1} << 48;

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

  SafetensorsChecksum checksum(metadata.get<SafetensorsMetadata>());
  for (const auto& [name, tensor] : contents.tensors) {
    checksum.BeginTensor(name, tensor.shape);
    checksum.AddData(BytesOf(tensor));
    checksum.EndTensor();
  }
  metadata[SafetensorsChecksum::kKey] = checksum.digits();
  return metadata;
}

// What people get in place of a model, by its first bytes.
constexpr auto kImpostors =
    std::to_array<std::pair<std::string_view, std::string_view>>({
        {"version https",
         "a Git LFS pointer; fetch the file with git lfs pull"},
        {"<!doctype", "a web page; download the raw file"},
        {"<html", "a web page; download the raw file"},
        {"\x1f\x8b", "compressed with gzip"},
        {"PK\x03\x04", "a zip archive or a PyTorch checkpoint"},
    });

absl::Status Corrupt(const auto&... cause) {
  return BadInput("the file is corrupt: ", cause...);
}

absl::Status NotSafetensors(std::string_view start) {
  for (const auto& [mark, kind] : kImpostors) {
    if (absl::StartsWithIgnoreCase(start, mark))
      return BadInput("not a safetensors file: it is ", kind);
  }
  return BadInput("not a safetensors file");
}

// As much of the first `size` bytes as there is.
absl::StatusOr<std::string> ReadStart(ByteSource& source, uint64_t size) {
  SPAR_ASSIGN_OR_RETURN(size, source.SizeUpTo(size));
  std::string bytes(size, '\0');
  SPAR_RETURN_IF_ERROR(source.Read(0, bytes));
  return bytes;
}

absl::StatusOr<std::string> ReadHeaderText(ByteSource& source) {
  SPAR_ASSIGN_OR_RETURN(const std::string start, ReadStart(source, 16));
  if (start.empty()) return BadInput("the file is empty");
  if (start.size() <= kHeaderStart)
    return BadInput("the file is truncated before its header");
  if (start[kHeaderStart] != '{') return NotSafetensors(start);
  uint64_t length = 0;
  std::memcpy(&length, start.data(), sizeof(length));
  if (length > kMaxHeaderBytes) {
    return BadInput("the header claims ", length, " bytes, but the limit is ",
                    kMaxHeaderBytes);
  }
  SPAR_ASSIGN_OR_RETURN(std::string text,
                        ReadStart(source, kHeaderStart + length));
  text.erase(0, kHeaderStart);
  if (text.size() < length)
    return BadInput("the file is truncated inside its header");
  return text;
}

absl::StatusOr<Json> ParseHeaderText(std::string_view text) {
  const auto opens = [](char mark) { return mark == '[' || mark == '{'; };
  if (std::ranges::count_if(text, opens) > kMaxBrackets)
    return Corrupt("its header has over ", kMaxBrackets, " lists and objects");
  Json root = Json::parse(text, /*cb=*/nullptr, /*allow_exceptions=*/false);
  if (!root.is_object()) return Corrupt("its header is not a JSON object");
  return root;
}

// Null if `object` is none, or lacks the key.
const Json& Member(const Json& object, const char* key) {
  static const Json kNull;
  const auto found = object.find(key);
  return found == object.end() ? kNull : *found;
}

// Empty if it is no string.
std::string_view TextOf(const Json& value) {
  const auto* text = value.get_ptr<const std::string*>();
  return text != nullptr ? *text : std::string_view();
}

absl::Status CheckFormat(const Json& metadata, const FileFormat& format) {
  if (TextOf(Member(metadata, "format")) != format.name)
    return BadInput("a safetensors file, but not in the ", format.name,
                    " format");
  int version = 0;
  if (!absl::SimpleAtoi(TextOf(Member(metadata, "format_version")), &version) ||
      version < 1) {
    return Corrupt("it has no valid format_version");
  }
  if (version > format.version) {
    return BadInput("format version ", version,
                    " is newer than this Spar reads (", format.version,
                    "); upgrade Spar");
  }
  return absl::OkStatus();
}

std::optional<std::vector<int64_t>> WholeNumbers(const Json& list) {
  if (!list.is_array() || list.size() > kMaxDimensions) return std::nullopt;
  std::vector<int64_t> numbers;
  for (const Json& number : list) {
    if (!number.is_number_unsigned() || number.get<uint64_t>() > kMaxNumber)
      return std::nullopt;
    numbers.push_back(number.get<int64_t>());
  }
  return numbers;
}

absl::StatusOr<TensorPlace> PlaceOf(std::string_view name, const Json& entry,
                                    uint64_t data_start) {
  if (TextOf(Member(entry, "dtype")) != "F32")
    return BadInput("tensor ", PrintableName(name), " is not float32");
  auto shape = WholeNumbers(Member(entry, "shape"));
  const auto offsets = WholeNumbers(Member(entry, "data_offsets"));
  if (!shape || !offsets || offsets->size() != 2)
    return Corrupt("tensor ", PrintableName(name),
                   " has no valid shape and offsets");

  int64_t bytes = sizeof(float);
  bool overflows = false;
  for (const int64_t extent : *shape)
    overflows |= __builtin_mul_overflow(bytes, extent, &bytes);
  if (overflows || bytes != offsets->back() - offsets->front())
    return Corrupt("the shape and offsets of tensor ", PrintableName(name),
                   " disagree");
  return TensorPlace{.shape = *std::move(shape),
                     .begin = data_start + offsets->front(),
                     .end = data_start + offsets->back()};
}

// Where the last tensor ends, if each begins where another has ended.
absl::StatusOr<uint64_t> EndOfTensors(const SafetensorsHeader& header,
                                      uint64_t data_start) {
  std::vector<std::pair<uint64_t, uint64_t>> ranges;
  ranges.reserve(header.tensors.size());
  for (const auto& [name, place] : header.tensors)
    ranges.emplace_back(place.begin, place.end);
  std::ranges::sort(ranges);
  uint64_t reached = data_start;
  for (const auto& [begin, end] : ranges) {
    if (begin != std::exchange(reached, end))
      return Corrupt("its tensors overlap or leave a gap");
  }
  return reached;
}

absl::Status CheckFileSize(ByteSource& source, uint64_t expected) {
  SPAR_ASSIGN_OR_RETURN(const uint64_t size, source.SizeUpTo(expected + 1));
  if (size == expected) return absl::OkStatus();
  if (size < expected) {
    return BadInput("the file is truncated: it has ", size, " of its ",
                    expected, " bytes");
  }
  return Corrupt("it goes on after the ", expected,
                 " bytes that its header describes");
}

}  // namespace

std::string SerializeSafetensors(const Safetensors& contents,
                                 const FileFormat& format) {
  Json header;
  header[kMetadata] = StoredMetadata(contents, format);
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

absl::StatusOr<SafetensorsHeader> ReadSafetensorsHeader(
    ByteSource& source, const FileFormat& format) {
  SPAR_ASSIGN_OR_RETURN(const std::string text, ReadHeaderText(source));
  SPAR_ASSIGN_OR_RETURN(const Json root, ParseHeaderText(text));
  SPAR_RETURN_IF_ERROR(CheckFormat(Member(root, kMetadata), format));

  SafetensorsHeader header;
  for (const auto& [key, value] : Member(root, kMetadata).items()) {
    if (!value.is_string())
      return Corrupt("metadata ", PrintableName(key), " is not a string");
    header.metadata[key] = TextOf(value);
  }
  const uint64_t data_start = kHeaderStart + text.size();
  for (const auto& [name, entry] : root.items()) {
    if (name == kMetadata) continue;
    SPAR_ASSIGN_OR_RETURN(header.tensors[name],
                          PlaceOf(name, entry, data_start));
  }
  SPAR_ASSIGN_OR_RETURN(header.file_bytes, EndOfTensors(header, data_start));
  return header;
}

std::string PrintableName(std::string_view name) {
  constexpr size_t kMostBytes = 60;
  return absl::StrCat(absl::CHexEscape(name.substr(0, kMostBytes)),
                      name.size() > kMostBytes ? "..." : "");
}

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
    return Corrupt("its checksum does not match");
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
