#ifndef SPAR_WEB_SERVER_JSON_H_
#define SPAR_WEB_SERVER_JSON_H_

#include "nlohmann/json.hpp"

namespace spar::web {

using Json = nlohmann::json;

}  // namespace spar::web

#endif  // SPAR_WEB_SERVER_JSON_H_
