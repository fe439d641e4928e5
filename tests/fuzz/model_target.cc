#include <cstdint>
#include <string>

#include "net/model/model_file.h"
#include "net/model/safetensors.h"
#include "tests/fuzz/promises.h"
#include "tests/fuzz/targets.h"
#include "tests/support/status.h"

namespace spar::fuzz {
namespace {

bool TryModelFile(std::string_view bytes) {
  const absl::StatusOr<net::Model> model = net::ParseModel(bytes);
  if (!Accepted(model)) return false;
  Must(net::CheckModel(*model));
  Require(Must(net::ParseModel(net::SerializeModel(*model))) == *model,
          "a model is written as it was read");
  return true;
}

// No mutation would get past the lengths and the checksum, so this makes a file
// in which they are right: `text` is its header, and its data repeat `filler`.
std::string Mended(std::string_view text, std::string_view filler) {
  constexpr uint64_t kMostBytes = 1 << 16;
  const uint64_t length = text.size();
  std::string file(reinterpret_cast<const char*>(&length), sizeof(length));
  file += text;
  const auto header =
      net::ReadSafetensorsHeader(*net::ByteSource::Of(file), {"spar-model", 1});
  if (!header.ok() || header->file_bytes > kMostBytes) return file;
  while (!filler.empty() && file.size() < header->file_bytes) file += filler;
  file.resize(header->file_bytes);

  net::SafetensorsChecksum checksum(header->metadata);
  for (const auto& [name, place] : header->tensors) {
    checksum.BeginTensor(name, place.shape);
    checksum.AddData(file.substr(place.begin, place.end - place.begin));
    checksum.EndTensor();
  }
  if (const size_t blank = text.find("CHECKSUM"); blank != text.npos)
    file.replace(sizeof(length) + blank, 8, checksum.digits());
  return file;
}

}  // namespace

bool TryModel(std::string_view input) {
  if (!input.starts_with('{')) return TryModelFile(input);
  const std::string_view header = TakeLine(input);
  return TryModelFile(Mended(header, input));
}

}  // namespace spar::fuzz
