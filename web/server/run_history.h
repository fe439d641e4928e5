#ifndef SPAR_WEB_SERVER_RUN_HISTORY_H_
#define SPAR_WEB_SERVER_RUN_HISTORY_H_

#include "absl/status/statusor.h"
#include "learner/storage/database/sqlite.h"
#include "proto/service.pb.h"
#include "web/boards/board_view.h"

namespace spar::web {

inline constexpr int kMostHistoryPoints = 400;

// Losses and speeds at evenly spaced times up to `now`, as a list of Reading of
// web/page/types.d.ts. It reads no more of a long run than of a short one.
absl::StatusOr<Json> ReadHistory(learner::Sqlite& database,
                                 const v1::RunStatus& now);

}  // namespace spar::web

#endif  // SPAR_WEB_SERVER_RUN_HISTORY_H_
