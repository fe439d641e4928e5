#ifndef SPAR_EXPORT_DEFLATE_H_
#define SPAR_EXPORT_DEFLATE_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace spar::exports {

enum class Wrapping : uint8_t {
  kNone,  // As in a ZIP archive.
  kGzip,  // The whole of a .gz file.
};

// Compresses `bytes`, which must be under 2 GiB.
absl::StatusOr<std::string> Deflate(std::string_view bytes, Wrapping wrapping);

}  // namespace spar::exports

#endif  // SPAR_EXPORT_DEFLATE_H_
