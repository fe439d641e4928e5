#include "export/data/npz.h"

#include <zlib.h>

#include <limits>
#include <utility>

#include "absl/strings/str_join.h"
#include "base/status.h"
#include "export/deflate.h"

// An .npz file is a ZIP archive of .npy files.

namespace spar::exports {
namespace {

constexpr int kZipVersion = 20;
constexpr int kZipDeflated = 8;
constexpr int kZipFirstDate = 0x21;  // 1 January 1980.

std::string LittleEndian(int bytes, uint64_t number) {
  std::string text;
  for (; bytes > 0; --bytes, number >>= 8) text += static_cast<char>(number);
  return text;
}

std::string U16(uint64_t number) { return LittleEndian(2, number); }
std::string U32(uint64_t number) { return LittleEndian(4, number); }

std::string NpyHeader(std::string_view type,
                      const std::vector<int64_t>& shape) {
  constexpr std::string_view kMagic("\x93NUMPY\1\0", 8);
  constexpr size_t kAlignment = 64;
  std::string fields =
      absl::StrCat("{'descr': '", type, "', 'fortran_order': False, 'shape': (",
                   absl::StrJoin(shape, ", "), ",)}");
  const size_t size = kMagic.size() + sizeof(uint16_t) + fields.size() + 1;
  fields.append((kAlignment - (size % kAlignment)) % kAlignment, ' ');
  return absl::StrCat(kMagic, U16(fields.size() + 1), fields, "\n");
}

}  // namespace

absl::Status NpzWriter::AddBytes(std::string_view name, std::string_view type,
                                 const std::vector<int64_t>& shape,
                                 std::string_view bytes) {
  const std::string npy = absl::StrCat(NpyHeader(type, shape), bytes);
  SPAR_ASSIGN_OR_RETURN(const std::string packed,
                        Deflate(npy, Wrapping::kNone));
  if (members_.size() + packed.size() > std::numeric_limits<int>::max())
    return absl::InvalidArgumentError("an .npz file must be under 2 GiB");
  const uint64_t checksum =
      crc32_z(0, reinterpret_cast<const Bytef*>(npy.data()), npy.size());
  const std::string file = absl::StrCat(name, ".npy");
  const std::string facts =
      absl::StrCat(U16(kZipVersion), /*flags*/ U16(0), U16(kZipDeflated),
                   /*time*/ U16(0), U16(kZipFirstDate), U32(checksum),
                   U32(packed.size()), U32(npy.size()), U16(file.size()),
                   /*extra fields*/ U16(0));
  absl::StrAppend(&directory_, "PK\1\2", U16(kZipVersion), facts,
                  /*comment*/ U16(0), /*disk*/ U16(0), /*attributes*/ U16(0),
                  U32(0), U32(members_.size()), file);
  absl::StrAppend(&members_, "PK\3\4", facts, file, packed);
  ++count_;
  return absl::OkStatus();
}

std::string NpzWriter::Finish() && {
  absl::StrAppend(&members_, directory_, "PK\5\6", /*disks*/ U32(0),
                  U16(count_), U16(count_), U32(directory_.size()),
                  U32(members_.size()), /*comment*/ U16(0));
  return std::move(members_);
}

}  // namespace spar::exports
