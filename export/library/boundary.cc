#include "export/library/boundary.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <exception>
#include <new>
#include <string>

#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"

namespace spar::exports::capi {
namespace {

constexpr std::string_view kCodeKey = "spar/status";
constexpr size_t kLargestStruct = 1024;

// Of a fixed size, so that it works when memory has run out.
thread_local std::array<char, 4096> latest_error;

spar_status Fail(spar_status code, std::string_view cause) {
  const size_t length =
      cause.copy(latest_error.data(), latest_error.size() - 1);
  latest_error[length] = '\0';
  return code;
}

spar_status CodeOf(const absl::Status& error) {
  const auto code = error.GetPayload(kCodeKey);
  return code ? static_cast<spar_status>((*code)[0]) : SPAR_FAILED;
}

}  // namespace

absl::Status Refusal(spar_status code, std::string_view cause) {
  return Coded(code, absl::InvalidArgumentError(cause));
}

absl::Status Coded(spar_status code, const absl::Status& status) {
  if (status.ok() || status.GetPayload(kCodeKey)) return status;
  absl::Status coded = status;
  coded.SetPayload(kCodeKey,
                   absl::Cord(std::string(1, static_cast<char>(code))));
  return coded;
}

absl::Status Placed(std::string_view place, const absl::Status& error) {
  return Refusal(CodeOf(error), absl::StrCat(place, ": ", error.message()));
}

spar_status Guarded(absl::FunctionRef<absl::Status()> body) noexcept {
  try {
    const absl::Status status = body();
    return status.ok() ? SPAR_OK : Fail(CodeOf(status), status.message());
  } catch (const std::bad_alloc&) {
    return Fail(SPAR_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& exception) {
    return Fail(SPAR_FAILED, exception.what());
  }
}

absl::Status CopySized(const void* given, std::span<std::byte> known,
                       std::string_view name) {
  size_t size = 0;
  std::memcpy(&size, given, sizeof size);
  if (size < known.size() || size > kLargestStruct) {
    return Refusal(SPAR_BAD_ARGUMENT,
                   absl::StrCat("the size field is ", size,
                                "; set it to sizeof(", name, ")"));
  }
  const std::span bytes(static_cast<const std::byte*>(given), size);
  if (std::ranges::any_of(bytes.subspan(known.size()),
                          [](std::byte byte) { return byte != std::byte{}; })) {
    return Refusal(
        SPAR_BAD_ARGUMENT,
        absl::StrCat(name, " sets a field of a release after " SPAR_VERSION));
  }
  std::ranges::copy(bytes.first(known.size()), known.begin());
  return absl::OkStatus();
}

}  // namespace spar::exports::capi

const char* spar_error() { return spar::exports::capi::latest_error.data(); }

const char* spar_version() { return SPAR_VERSION; }
