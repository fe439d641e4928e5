#include "learner/service/admission.h"

#include <cstdint>

#include "absl/strings/str_cat.h"
#include "base/status.h"

namespace spar::learner {
namespace {

constexpr size_t kMaxCallerBytes = 16 << 10;
constexpr int kMaxSubmittedGames = 1 << 16;
constexpr int kMaxSubmittedMoves = 1 << 18;

}  // namespace

absl::Status CheckCaller(const v1::Caller& caller, std::string_view run_id) {
  if (caller.protocol_version() != v1::PROTOCOL_VERSION) {
    return absl::FailedPreconditionError(absl::StrCat(
        "the learner speaks protocol version ", v1::PROTOCOL_VERSION,
        " and this worker version ", caller.protocol_version(),
        "; run the same release of Spar on both"));
  }
  if (caller.run_id() != run_id) {
    return absl::FailedPreconditionError(
        "the learner has another run than the one that this worker joined; "
        "restart the worker to join it");
  }
  if (caller.worker_id() == 0) return BadInput("the caller has no worker_id");
  if (const size_t bytes = caller.ByteSizeLong(); bytes > kMaxCallerBytes) {
    return BadInput("the caller takes ", bytes, " bytes, but the limit is ",
                    kMaxCallerBytes);
  }
  return absl::OkStatus();
}

absl::Status CheckSubmissionSize(const v1::SubmitGamesRequest& request) {
  int64_t moves = 0;
  for (const v1::GameRecord& game : request.games()) moves += game.moves_size();
  if (request.games_size() <= kMaxSubmittedGames && moves <= kMaxSubmittedMoves)
    return absl::OkStatus();
  return BadInput("the request has ", request.games_size(), " games and ",
                  moves, " moves, but the limits are ", kMaxSubmittedGames,
                  " and ", kMaxSubmittedMoves);
}

}  // namespace spar::learner
