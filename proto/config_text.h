#ifndef SPAR_PROTO_CONFIG_TEXT_H_
#define SPAR_PROTO_CONFIG_TEXT_H_

#include <string>

#include "proto/config.pb.h"

namespace spar {

// The config in text format.
std::string FormatConfig(const v1::Config& config);

}  // namespace spar

#endif  // SPAR_PROTO_CONFIG_TEXT_H_
