#include "net/model/byte_source.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <string>
#include <utility>

#include "base/status.h"

namespace spar::net {
namespace {

using OpenFile = std::unique_ptr<FILE, int (*)(FILE*)>;

absl::Status CannotRead() {
  return absl::ErrnoToStatus(errno, "cannot read it");
}

class MemorySource final : public ByteSource {
 public:
  explicit MemorySource(std::string_view bytes) : bytes_(bytes) {}

  absl::StatusOr<uint64_t> SizeUpTo(uint64_t most) override {
    return std::min(bytes_.size(), most);
  }

  absl::Status Read(uint64_t offset, std::span<char> room) override {
    bytes_.copy(room.data(), room.size(), offset);
    return absl::OkStatus();
  }

 private:
  std::string_view bytes_;
};

class FileSource final : public ByteSource {
 public:
  FileSource(OpenFile file, uint64_t size)
      : file_(std::move(file)), size_(size) {}

  absl::StatusOr<uint64_t> SizeUpTo(uint64_t most) override {
    return std::min(size_, most);
  }

  absl::Status Read(uint64_t offset, std::span<char> room) override {
    while (!room.empty()) {
      const ssize_t count =
          pread(fileno(file_.get()), room.data(), room.size(), offset);
      if (count == 0) return BadInput("the file shrank while it was read");
      if (count < 0 && errno != EINTR) return CannotRead();
      if (count < 0) continue;
      offset += count;
      room = room.subspan(count);
    }
    return absl::OkStatus();
  }

 private:
  OpenFile file_;
  uint64_t size_;
};

class PipeSource final : public ByteSource {
 public:
  explicit PipeSource(OpenFile file) : file_(std::move(file)) {}

  absl::StatusOr<uint64_t> SizeUpTo(uint64_t most) override {
    std::array<char, 1 << 14> piece;
    while (bytes_.size() < most && !ended_) {
      const ssize_t count =
          read(fileno(file_.get()), piece.data(), piece.size());
      if (count < 0 && errno != EINTR) return CannotRead();
      if (count > 0) bytes_.append(piece.data(), count);
      ended_ = count == 0;
    }
    return std::min(bytes_.size(), most);
  }

  absl::Status Read(uint64_t offset, std::span<char> room) override {
    return MemorySource(bytes_).Read(offset, room);
  }

 private:
  OpenFile file_;
  std::string bytes_;
  bool ended_ = false;
};

}  // namespace

std::unique_ptr<ByteSource> ByteSource::Of(std::string_view bytes) {
  return std::make_unique<MemorySource>(bytes);
}

absl::StatusOr<std::unique_ptr<ByteSource>> ByteSource::Open(const Path& path) {
  OpenFile file(std::fopen(path.c_str(), "rbe"), std::fclose);
  struct stat facts = {};
  if (!file || fstat(fileno(file.get()), &facts) != 0) return CannotRead();
  if (S_ISREG(facts.st_mode))
    return std::make_unique<FileSource>(std::move(file), facts.st_size);
  return std::make_unique<PipeSource>(std::move(file));
}

}  // namespace spar::net
