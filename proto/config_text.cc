#include "proto/config_text.h"

#include "google/protobuf/text_format.h"

namespace spar {

std::string FormatConfig(const v1::Config& config) {
  std::string text;
  google::protobuf::TextFormat::PrintToString(config, &text);
  return text;
}

}  // namespace spar
