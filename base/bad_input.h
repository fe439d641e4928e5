#ifndef SPAR_BASE_BAD_INPUT_H_
#define SPAR_BASE_BAD_INPUT_H_

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"

namespace spar {

// The error for input that is refused, with its cause given in pieces.
absl::Status BadInput(const auto&... cause) {
  return absl::InvalidArgumentError(absl::StrCat(cause...));
}

}  // namespace spar

#endif  // SPAR_BASE_BAD_INPUT_H_
