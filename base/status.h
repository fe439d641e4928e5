#ifndef SPAR_BASE_STATUS_H_
#define SPAR_BASE_STATUS_H_

#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"

namespace spar {

// The error for input that is refused, with its cause given in pieces.
absl::Status BadInput(const auto&... cause) {
  return absl::InvalidArgumentError(absl::StrCat(cause...));
}

}  // namespace spar

// Returns from the calling function if the absl::Status is an error.
#define SPAR_RETURN_IF_ERROR(expression)                            \
  do {                                                              \
    if (absl::Status spar_status = (expression); !spar_status.ok()) \
      return spar_status;                                           \
  } while (false)

// Assigns an absl::StatusOr's value to `target`, which may be a declaration,
// or returns its error from the calling function.
#define SPAR_ASSIGN_OR_RETURN(target, expression)                      \
  SPAR_ASSIGN_OR_RETURN_VIA(SPAR_JOIN(spar_result_, __LINE__), target, \
                            expression)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations.
#define SPAR_ASSIGN_OR_RETURN_VIA(result, target, expression) \
  auto result = (expression);                                 \
  if (!result.ok()) return std::move(result).status();        \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

#define SPAR_JOIN(a, b) SPAR_JOIN_EXPANDED(a, b)
#define SPAR_JOIN_EXPANDED(a, b) a##b

#endif  // SPAR_BASE_STATUS_H_
