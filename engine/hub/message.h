#ifndef SPAR_ENGINE_HUB_MESSAGE_H_
#define SPAR_ENGINE_HUB_MESSAGE_H_

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

namespace spar::engine {

// One line of the Hub protocol, in either direction:
//
//   command name=value name="a value" flag
struct HubMessage {
  std::string command;
  // A flag's value is empty.
  std::vector<std::pair<std::string, std::string>> arguments = {};

  // The value of the last argument with this name.
  std::optional<std::string_view> Find(std::string_view name) const;
  bool Has(std::string_view name) const { return Find(name).has_value(); }
};

// The line's first word, whether or not the rest can be read.
std::string_view HubCommandOf(std::string_view line);

// A blank line has an empty command.
absl::StatusOr<HubMessage> ParseHubMessage(std::string_view line);

// Always one line of ASCII. Hub has no escapes, so whatever a value cannot hold
// is replaced.
std::string FormatHubMessage(const HubMessage& message);

}  // namespace spar::engine

#endif  // SPAR_ENGINE_HUB_MESSAGE_H_
