#include "learner/service/stored_model.h"

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "net/model/model_file.h"

namespace spar {

absl::StatusOr<SharedModel> Reshelve(const Candidate& candidate,
                                     const RunFolder& folder,
                                     ModelShelf& shelf) {
  const Path path = folder.model(candidate.number);
  SPAR_ASSIGN_OR_RETURN(std::string bytes, ReadFile(path, kMaxModelBytes));
  if (const absl::Status status = ParseModel(bytes).status(); !status.ok()) {
    return absl::FailedPreconditionError(
        absl::StrCat(path.string(), ": ", status.message()));
  }
  return shelf.Add(std::move(bytes), candidate.stored_at.steps);
}

}  // namespace spar
