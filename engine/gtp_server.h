#ifndef SPAR_ENGINE_GTP_SERVER_H_
#define SPAR_ENGINE_GTP_SERVER_H_

#include <iosfwd>
#include <string_view>

#include "engine/go_engine.h"

namespace spar {

// Answers Go Text Protocol commands until `quit`, the end of the input, or a
// failure to write.
void ServeGtp(GoEngine& engine, std::string_view version, std::istream& input,
              std::ostream& output);

}  // namespace spar

#endif  // SPAR_ENGINE_GTP_SERVER_H_
