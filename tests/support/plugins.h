#ifndef SPAR_TESTS_SUPPORT_PLUGINS_H_
#define SPAR_TESTS_SUPPORT_PLUGINS_H_

#include <filesystem>
#include <string>

#include "base/files.h"

namespace spar {

// The library of a game in tests/plugins or examples.
inline std::string PluginFile(const std::string& game) {
  const Path program = std::filesystem::canonical("/proc/self/exe");
  return program.parent_path().parent_path() / "plugins" / (game + ".so");
}

}  // namespace spar

#endif  // SPAR_TESTS_SUPPORT_PLUGINS_H_
