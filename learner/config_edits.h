#ifndef SPAR_LEARNER_CONFIG_EDITS_H_
#define SPAR_LEARNER_CONFIG_EDITS_H_

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "configs/config_draft.h"
#include "learner/storage/run_folder.h"

namespace spar::learner {

// What a user has changed in a config file, each as KEY=VALUE. It compares the
// file with the run's copy of it. A run with no copy compares the fields that
// the file spells out with its own, but for those that its `past` settings have
// changed. Edits that the `later` settings undo are left out.
absl::StatusOr<std::vector<std::string>> FindConfigEdits(
    const RunFolder& folder, configs::ConfigDraft file,
    std::span<const std::string> past, std::span<const std::string> later);

}  // namespace spar::learner

#endif  // SPAR_LEARNER_CONFIG_EDITS_H_
