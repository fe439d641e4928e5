#include "net/model/byte_source.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "base/status.h"

namespace spar::net {
namespace {

absl::Status CannotRead() {
  return absl::ErrnoToStatus(errno, "cannot read it");
}

}  // namespace

std::unique_ptr<ByteSource> ByteSource::Of(std::string_view bytes) {
  auto source = std::make_unique<ByteSource>();
  source->bytes_ = bytes;
  return source;
}

absl::StatusOr<std::unique_ptr<ByteSource>> ByteSource::Open(const Path& path) {
  auto source = std::make_unique<ByteSource>();
  source->file_.reset(std::fopen(path.c_str(), "rbe"));
  struct stat facts = {};
  if (!source->file_ || fstat(fileno(source->file_.get()), &facts) != 0)
    return CannotRead();
  if (S_ISREG(facts.st_mode)) source->file_size_ = facts.st_size;
  return source;
}

absl::StatusOr<uint64_t> ByteSource::SizeUpTo(uint64_t most) {
  if (file_size_) return std::min(*file_size_, most);
  std::array<char, 1 << 14> piece;
  while (file_ && bytes_.size() < most) {
    const ssize_t count = TEMP_FAILURE_RETRY(
        read(fileno(file_.get()), piece.data(), piece.size()));
    if (count < 0) return CannotRead();
    if (count == 0) file_.reset();
    bytes_ = piped_.append(piece.data(), count);
  }
  return std::min(bytes_.size(), most);
}

absl::Status ByteSource::Read(uint64_t offset, std::span<char> room) const {
  if (!file_size_) {
    bytes_.copy(room.data(), room.size(), offset);
    return absl::OkStatus();
  }
  while (!room.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(
        pread(fileno(file_.get()), room.data(), room.size(), offset));
    if (count == 0) return BadInput("the file shrank while it was read");
    if (count < 0) return CannotRead();
    offset += count;
    room = room.subspan(count);
  }
  return absl::OkStatus();
}

}  // namespace spar::net
