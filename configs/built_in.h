#ifndef SPAR_CONFIGS_BUILT_IN_H_
#define SPAR_CONFIGS_BUILT_IN_H_

#include <span>
#include <string_view>

namespace spar::configs {

struct BuiltInConfig {
  std::string_view name;  // The file's, without ".txtpb".
  std::string_view text;
};

// The files in configs/ and in the games' own folders.
std::span<const BuiltInConfig> BuiltInConfigs();

}  // namespace spar::configs

#endif  // SPAR_CONFIGS_BUILT_IN_H_
