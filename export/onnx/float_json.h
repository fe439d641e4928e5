#ifndef SPAR_EXPORT_ONNX_FLOAT_JSON_H_
#define SPAR_EXPORT_ONNX_FLOAT_JSON_H_

#include <cstdint>
#include <string>
#include <vector>

#include "nlohmann/json.hpp"

namespace spar::exports {

// JSON that keeps its keys in order, and prints no more digits than a float
// has.
using FloatJson =
    nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool,
                         int64_t, uint64_t, float>;

}  // namespace spar::exports

#endif  // SPAR_EXPORT_ONNX_FLOAT_JSON_H_
