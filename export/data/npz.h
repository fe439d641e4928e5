#ifndef SPAR_EXPORT_DATA_NPZ_H_
#define SPAR_EXPORT_DATA_NPZ_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"

namespace spar::exports {

// Builds a file as numpy.savez_compressed would. It and each of its arrays must
// stay under 2 GiB.
class NpzWriter {
 public:
  // The last dimension runs fastest.
  template <typename T>
  absl::Status Add(std::string_view name, const std::vector<int64_t>& shape,
                   const std::vector<T>& values) {
    const char* integer = std::is_signed_v<T> ? "i" : "u";
    return AddBytes(
        name,
        absl::StrCat(sizeof(T) == 1 ? "|" : "<",
                     std::is_floating_point_v<T> ? "f" : integer, sizeof(T)),
        shape,
        {reinterpret_cast<const char*>(values.data()),
         values.size() * sizeof(T)});
  }

  std::string Finish() &&;

 private:
  absl::Status AddBytes(std::string_view name, std::string_view type,
                        const std::vector<int64_t>& shape,
                        std::string_view bytes);

  std::string members_;
  std::string directory_;
  int count_ = 0;
};

}  // namespace spar::exports

#endif  // SPAR_EXPORT_DATA_NPZ_H_
