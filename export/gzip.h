#ifndef SPAR_EXPORT_GZIP_H_
#define SPAR_EXPORT_GZIP_H_

#include <string>

#include "absl/status/statusor.h"

namespace spar {

// The contents of a .gz file that holds `bytes`, which must be under 2 GiB.
absl::StatusOr<std::string> Gzip(std::string bytes);

}  // namespace spar

#endif  // SPAR_EXPORT_GZIP_H_
