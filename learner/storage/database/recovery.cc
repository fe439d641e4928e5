#include "learner/storage/database/recovery.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "learner/storage/checkpoint.h"
#include "learner/storage/provenance.h"
#include "net/model/model_file.h"

namespace spar::learner {
namespace {

// A bad sector gives EIO, which has no status code of its own.
bool IsLost(const absl::Status& status) {
  return absl::IsDataLoss(status) || absl::IsNotFound(status) ||
         absl::IsUnknown(status);
}

// What models/ says of the networks from one number on.
struct UnlistedModels {
  int64_t last = -1;
  std::map<int64_t, Provenance> made;
  std::optional<int64_t> best;
};

absl::StatusOr<UnlistedModels> FindUnlisted(const RunFolder& folder,
                                            int64_t first) {
  SPAR_ASSIGN_OR_RETURN(const auto numbers, folder.ListModels());
  const absl::StatusOr<net::Model> best = net::LoadModel(folder.best());
  UnlistedModels unlisted;
  for (const int64_t number : numbers) {
    if (number < first) continue;
    unlisted.last = number;
    const absl::StatusOr<net::Model> model =
        net::LoadModel(folder.model(number));
    if (!model.ok()) continue;
    if (best.ok() && *model == *best) unlisted.best = number;
    // Number 0 may come from another run.
    if (const auto made = ParseProvenance(model->origin); made && number > 0)
      unlisted.made[number] = *made;
  }
  if (first > 0 || unlisted.best || unlisted.last < 0) return unlisted;
  if (best.ok()) {  // Its own file is damaged, so it gets another.
    unlisted.best = ++unlisted.last;
    SPAR_RETURN_IF_ERROR(WriteFileAtomically(folder.model(unlisted.last),
                                             net::SerializeModel(*best)));
  } else if (!unlisted.made.empty()) {  // The latest is the likeliest.
    unlisted.best = unlisted.made.rbegin()->first;
  }
  return unlisted;
}

// Their matches are lost. The time of each is an estimate from its steps.
absl::Status AddUnlisted(const RunFolder& folder,
                         const UnlistedModels& unlisted,
                         const std::vector<Candidate>& known,
                         RunDatabase& database) {
  const v1::Checkpoint saved = ReadCheckpoint(folder.checkpoint())
                                   .value_or(std::nullopt)
                                   .value_or(v1::Checkpoint());
  const double seconds_per_step =
      saved.seconds() / std::max<double>(saved.progress().steps(), 1);
  int64_t best = BestNumber(known);
  RunCounters at = known.empty() ? RunCounters() : known.back().stored_at;
  for (int64_t number = std::ssize(known); number <= unlisted.last; ++number) {
    if (const auto found = unlisted.made.find(number);
        found != unlisted.made.end()) {
      const Provenance& made = found->second;
      at = {.seconds = std::max(at.seconds, made.steps * seconds_per_step),
            .games = made.games,
            .steps = made.steps};
    }
    Candidate candidate = {.number = number, .stored_at = at, .opponent = best};
    SPAR_RETURN_IF_ERROR(database.AddCandidate(candidate));
    if (number == 0) continue;
    if (number == unlisted.best) best = number;
    SPAR_RETURN_IF_ERROR(database.CloseMatch(
        candidate.match_id,
        number == best ? v1::VERDICT_PROMOTED : v1::VERDICT_SKIPPED));
  }
  return absl::OkStatus();
}

// As when checkpoint/ is restored from a backup.
bool IsAhead(RunDatabase& copied, RunDatabase& logged) {
  return copied.run_id() == logged.run_id() &&
         copied.Length().value_or(0) > logged.Length().value_or(0);
}

// Null if neither file is whole. The log has checksums, and run.db has none.
absl::StatusOr<std::unique_ptr<RunDatabase>> StoredDatabase(
    const RunFolder& folder, const Notify& notify) {
  auto logged = RunDatabase::Of(ReadDatabaseLog(folder));
  auto copied = RunDatabase::Of(Sqlite::FromFile(folder.database()));
  const bool prefer_copy =
      copied.ok() && (!logged.ok() || IsAhead(**copied, **logged));
  if (prefer_copy) {
    if (absl::Status whole = (*copied)->Check(); !whole.ok())
      copied = std::move(whole);
  }
  for (const absl::Status& status : {logged.status(), copied.status()}) {
    if (!logged.ok() && !status.ok() && !IsLost(status)) return status;
    if (!status.ok() && !absl::IsNotFound(status))
      notify(absl::StrCat(status.message(), "; writing it again"));
  }
  if (prefer_copy && copied.ok()) return copied;
  if (logged.ok()) return logged;
  // Somebody may yet get its history out of it.
  std::error_code ignored;
  std::filesystem::rename(folder.database(),
                          folder.database().string() + ".damaged", ignored);
  return nullptr;
}

}  // namespace

absl::StatusOr<std::unique_ptr<RunDatabase>> RecoverDatabase(
    const RunFolder& folder, const Notify& notify) {
  SPAR_ASSIGN_OR_RETURN(auto database, StoredDatabase(folder, notify));
  std::vector<Candidate> known;
  if (database != nullptr) {
    SPAR_ASSIGN_OR_RETURN(known, database->Candidates());
  }
  SPAR_ASSIGN_OR_RETURN(const UnlistedModels unlisted,
                        FindUnlisted(folder, std::ssize(known)));
  if (database == nullptr) {
    // With its old ID, the run's workers can stay.
    SPAR_ASSIGN_OR_RETURN(
        database,
        RunDatabase::Create(unlisted.made.empty()
                                ? ""
                                : unlisted.made.rbegin()->second.run_id));
  }
  if (unlisted.last < 0) return database;
  if (known.size() > 1 && known.back().verdict == v1::VERDICT_UNSPECIFIED)
    SPAR_RETURN_IF_ERROR(
        database->CloseMatch(known.back().match_id, v1::VERDICT_SKIPPED));
  SPAR_RETURN_IF_ERROR(AddUnlisted(folder, unlisted, known, *database));
  notify(absl::StrCat(
      "the run database lacked networks ", known.size(), " to ", unlisted.last,
      "; they are entered from their files, without their matches"));
  return database;
}

}  // namespace spar::learner
