#ifndef SPAR_CONFIGS_CONFIG_DRAFT_H_
#define SPAR_CONFIGS_CONFIG_DRAFT_H_

#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "proto/config.pb.h"

namespace spar::configs {

// A config being put together from a file and --set options. It remembers where
// each value came from, so that an error can say so. Fields are named by paths
// such as "gate.visits" and "networks[0].channels".
class ConfigDraft {
 public:
  // Reads text format, with any line ends. `source` names the text in errors.
  static absl::StatusOr<ConfigDraft> Parse(std::string_view saved,
                                           std::string source);

  // Applies PATH=VALUE. A message's value, "{blocks: 2}", is merged into it. A
  // list's, "[{...}, {...}]", replaces it, and the index after its last adds
  // an element.
  absl::Status Set(std::string_view setting);

  // The config with every field set, once each is known to be in its range.
  absl::StatusOr<v1::Config> Finish() const;

  // Whether the text has that field, or something inside it.
  bool SpellsOut(std::string_view path) const;

  // An error that names the place which gave these fields their values.
  absl::Status Refuse(std::initializer_list<std::string_view> paths,
                      std::string_view problem) const;

 private:
  absl::Status Complete(google::protobuf::Message& message,
                        const std::string& prefix) const;
  std::string PlaceOf(std::initializer_list<std::string_view> paths) const;

  v1::Config config_;
  std::string source_;
  std::map<std::string, int> lines_;  // By path.
  std::vector<std::string> settings_;
};

// The config in text format.
std::string FormatConfig(const v1::Config& config);

// The settings that turn the one config into the other, but for the game.
std::vector<std::string> Differences(const v1::Config& before,
                                     const v1::Config& after);

}  // namespace spar::configs

#endif  // SPAR_CONFIGS_CONFIG_DRAFT_H_
