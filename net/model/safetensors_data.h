#ifndef SPAR_NET_MODEL_SAFETENSORS_DATA_H_
#define SPAR_NET_MODEL_SAFETENSORS_DATA_H_

#include <functional>
#include <map>
#include <span>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "net/model/byte_source.h"
#include "net/model/model.h"
#include "net/model/safetensors_header.h"

namespace spar {

// Both refuse a file whose size or checksum is not that of its header.

// Shows `visit` each tensor's values, a small piece at a time, and keeps none.
absl::Status ScanTensors(
    ByteSource& source, const SafetensorsHeader& header,
    absl::FunctionRef<void(const std::string& name, std::span<const float>)>
        visit);

// The result holds no more values than the file does.
absl::StatusOr<std::map<std::string, Tensor, std::less<>>> ReadTensors(
    ByteSource& source, const SafetensorsHeader& header);

}  // namespace spar

#endif  // SPAR_NET_MODEL_SAFETENSORS_DATA_H_
