#ifndef SPAR_NET_MODEL_MODEL_FILE_H_
#define SPAR_NET_MODEL_MODEL_FILE_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "base/files.h"
#include "net/model/model.h"

namespace spar::net {

inline constexpr int64_t kMaxModelBytes = int64_t{1} << 30;

// The contents of a .safetensors file, as docs/formats.md describes it.
std::string SerializeModel(const Model& model);

// The result passes CheckModel.
absl::StatusOr<Model> ParseModel(std::string_view bytes);

// Errors name the file.
absl::StatusOr<Model> LoadModel(const Path& path);

// Writes as WriteOutputFile does. Refuses a model that could not be loaded.
absl::Status SaveModel(const Model& model, const Path& path);

}  // namespace spar::net

#endif  // SPAR_NET_MODEL_MODEL_FILE_H_
