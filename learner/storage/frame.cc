#include "learner/storage/frame.h"

#include <zstd.h>

#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>

#include "absl/crc/crc32c.h"
#include "absl/log/check.h"

namespace spar::learner {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kMarker = "\xF5SPR";
constexpr int kCompressionLevel = 1;
constexpr size_t kMaxPayloadBytes = size_t{1} << 31;

// Follows the marker, and describes the compressed bytes after it.
struct Header {
  uint32_t size;
  uint32_t crc32c;
};

constexpr size_t kBodyOffset = kMarker.size() + sizeof(Header);

uint32_t Checksum(std::string_view bytes) {
  return static_cast<uint32_t>(absl::ComputeCrc32c(bytes));
}

// The compressed body of the frame at the front, if that is whole.
std::optional<std::string_view> BodyOf(std::string_view bytes) {
  if (bytes.size() < kBodyOffset || !bytes.starts_with(kMarker)) return {};
  Header header;
  std::memcpy(&header, &bytes[kMarker.size()], sizeof header);
  const std::string_view body = bytes.substr(kBodyOffset, header.size);
  // Zeros, as a power cut leaves them, would pass for an empty body.
  if (body.empty() || body.size() != header.size ||
      Checksum(body) != header.crc32c)
    return {};
  return body;
}

// Making a context costs more than compressing a game.
ZSTD_CCtx* ThreadsCompressor() {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)>
      context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  return context.get();
}

}  // namespace

std::string EncodeFrame(std::string_view payload) {
  std::string frame(kMarker);
  frame.resize(kBodyOffset + ZSTD_compressBound(payload.size()));
  const size_t size = ZSTD_compressCCtx(
      ThreadsCompressor(), &frame[kBodyOffset], frame.size() - kBodyOffset,
      payload.data(), payload.size(), kCompressionLevel);
  CHECK(!ZSTD_isError(size)) << ZSTD_getErrorName(size);
  frame.resize(kBodyOffset + size);
  const Header header{
      .size = static_cast<uint32_t>(size),
      .crc32c = Checksum(std::string_view(frame).substr(kBodyOffset))};
  std::memcpy(&frame[kMarker.size()], &header, sizeof header);
  return frame;
}

FrameIndex FindFrames(std::string_view bytes) {
  FrameIndex index;
  for (size_t at = 0; at < bytes.size();) {
    const auto body = BodyOf(bytes.substr(at));
    if (!body) {
      at = bytes.find(kMarker, at + 1);
      continue;
    }
    if (at > index.end) index.damage.push_back(index.end);
    index.frames.push_back({.body = *body, .follows_damage = at > index.end});
    index.end = at += kBodyOffset + body->size();
  }
  return index;
}

std::optional<std::string> DecodeBody(std::string_view body) {
  const uint64_t size = ZSTD_getFrameContentSize(body.data(), body.size());
  if (size > kMaxPayloadBytes) return {};
  std::string payload(size, '\0');
  if (ZSTD_decompress(payload.data(), size, body.data(), body.size()) != size) {
    return {};
  }
  return payload;
}

}  // namespace spar::learner
