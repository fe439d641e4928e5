#ifndef SPAR_WEB_SERVER_FOLDER_SITE_H_
#define SPAR_WEB_SERVER_FOLDER_SITE_H_

#include <functional>
#include <memory>

#include "absl/status/statusor.h"
#include "base/files.h"
#include "learner/storage/run_folder.h"
#include "web/server/site.h"

namespace spar::web {

using RunSiteMaker = std::function<absl::StatusOr<std::shared_ptr<Site>>(
    const learner::RunFolder&)>;

// For the runs in a folder, as they come and go: a page of them all, with their
// latest comparison, and each one's own at /runs/NAME/.
std::shared_ptr<Site> FolderSite(const Path& folder, RunSiteMaker make);

}  // namespace spar::web

#endif  // SPAR_WEB_SERVER_FOLDER_SITE_H_
