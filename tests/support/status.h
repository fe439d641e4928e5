#ifndef SPAR_TESTS_SUPPORT_STATUS_H_
#define SPAR_TESTS_SUPPORT_STATUS_H_

#include <stdexcept>
#include <string>
#include <utility>

#include "absl/status/statusor.h"

namespace spar {

// Fails the test, and leaves it, if the status is an error.
inline void Must(const absl::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

template <typename T>
T Must(absl::StatusOr<T> result) {
  Must(result.status());
  return *std::move(result);
}

// The message of an error, and "no error" for a success.
inline std::string ErrorOf(const absl::Status& status) {
  return status.ok() ? "no error" : std::string(status.message());
}

template <typename T>
std::string ErrorOf(const absl::StatusOr<T>& result) {
  return ErrorOf(result.status());
}

}  // namespace spar

#endif  // SPAR_TESTS_SUPPORT_STATUS_H_
