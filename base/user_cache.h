#ifndef SPAR_BASE_USER_CACHE_H_
#define SPAR_BASE_USER_CACHE_H_

#include <cstdlib>
#include <string_view>

#include "base/files.h"

namespace spar {

// The folder of this name in $XDG_CACHE_HOME/spar, or else in ~/.cache/spar.
// Empty for a user with no home.
inline Path UserCacheFolder(std::string_view name) {
  const auto absolute = [](const char* variable) {
    const char* value = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe)
    return value != nullptr && value[0] == '/' ? Path(value) : Path();
  };
  if (const Path cache = absolute("XDG_CACHE_HOME"); !cache.empty())
    return cache / "spar" / name;
  const Path home = absolute("HOME");
  return home.empty() ? home : home / ".cache/spar" / name;
}

}  // namespace spar

#endif  // SPAR_BASE_USER_CACHE_H_
