#ifndef SPAR_EXPORT_LIBRARY_BOUNDARY_H_
#define SPAR_EXPORT_LIBRARY_BOUNDARY_H_

// How errors leave the library, and how its callers' structs come in.

#include <cstddef>
#include <span>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "export/library/include/spar.h"

namespace spar::exports::capi {

// An error that the caller will see with this code.
absl::Status Refusal(spar_status code, std::string_view cause);

// Gives a code to an error, unless it has one.
absl::Status Coded(spar_status code, const absl::Status& status);

// The same error and code, with `place` before the cause.
absl::Status Placed(std::string_view place, const absl::Status& error);

// The body of a C function. Keeps the cause of an error or an exception for
// spar_error().
spar_status Guarded(absl::FunctionRef<absl::Status()> body) noexcept;

absl::Status CopySized(const void* given, std::span<std::byte> known,
                       std::string_view name);

// Fills in a struct from the caller's, if there is one. That may come from a
// later header, as long as it sets no field that this library lacks.
template <typename Struct>
absl::Status ReadSized(const Struct* given, Struct& known,
                       std::string_view name) {
  if (given == nullptr) return absl::OkStatus();
  return CopySized(given, std::as_writable_bytes(std::span(&known, 1)), name);
}

}  // namespace spar::exports::capi

#define SPAR_REFUSE_NULL(pointer)                               \
  do {                                                          \
    if ((pointer) == nullptr)                                   \
      return spar::exports::capi::Refusal(SPAR_BAD_ARGUMENT,    \
                                          #pointer " is NULL"); \
  } while (false)

#endif  // SPAR_EXPORT_LIBRARY_BOUNDARY_H_
