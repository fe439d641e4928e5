#include "learner/storage/audit.h"

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <system_error>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/status.h"
#include "configs/run_config.h"
#include "games/registry.h"
#include "learner/ratings/run_ratings.h"
#include "learner/storage/checkpoint.h"
#include "learner/storage/database/run_database.h"
#include "learner/storage/retention.h"
#include "learner/storage/run_lock.h"
#include "learner/storage/segment.h"
#include "learner/training/game_samples.h"
#include "learner/training/training.h"
#include "net/model/model_file.h"

namespace spar::learner {
namespace {

constexpr int kSegmentsPerProgressLine = 16;

// A set of game IDs, kept as ranges of sequence numbers. It owes nothing to the
// log's own high-water marks, and so can check them.
class GameIds {
 public:
  // Says whether the ID is new.
  bool Insert(const v1::GameRecord& game) {
    std::map<uint64_t, uint64_t>& ranges = ranges_[game.actor()];
    const uint64_t sequence = game.sequence();
    if (auto range = ranges.upper_bound(sequence); range != ranges.begin()) {
      uint64_t& last = (--range)->second;
      if (sequence <= last) return false;
      if (sequence == last + 1) {
        last = sequence;
        return true;
      }
    }
    ranges[sequence] = sequence;
    return true;
  }

 private:
  absl::flat_hash_map<uint64_t, std::map<uint64_t, uint64_t>> ranges_;
};

// What the rest of the run folder says of the game log.
struct LogExpectations {
  const Game* game = nullptr;  // Null if the games are not to be replayed.
  int64_t least_games = 0;
  bool may_be_pruned = false;
  int64_t games_of_parent = 0;  // In a fork.
  bool live = false;
};

// Takes the segments from the oldest on.
class LogAuditor {
 public:
  LogAuditor(Path dir, const LogExpectations& expected, Audit& audit)
      : dir_(std::move(dir)), expected_(expected), audit_(audit) {}

  void Check(int64_t number, bool is_last) {
    const Path path = SegmentPath(dir_, number);
    const auto segment = Segment::Read(FileSystem::Real(), path);
    if (absl::IsNotFound(segment.status()) && expected_.live &&
        expected_.may_be_pruned) {
      previous_ = 0;
      return;
    }
    if (previous_ > 0 && number > previous_ + 1) {
      Problem(SegmentPath(dir_, previous_ + 1), "this segment is missing",
              AndMore(number - previous_ - 1));
    }
    if (segment.ok()) {
      CheckSummary(*segment, number);
      CheckFrames(*segment, is_last);
      CheckGames(*segment);
    } else {
      audit_.problems.emplace_back(segment.status().message());
    }
    previous_ = number;
  }

  void CheckTotal() {
    if (counted_ >= expected_.least_games) return;
    Problem(dir_, "the log ends at game ", counted_,
            ", but the run had reached ", expected_.least_games);
  }

 private:
  static std::string AndMore(int64_t all) {
    return all > 1 ? absl::StrCat(" (and ", all - 1, " more)") : "";
  }

  void Problem(const Path& path, const auto&... words) {
    audit_.problems.push_back(absl::StrCat(path.string(), ": ", words...));
  }

  void CheckSummary(const Segment& segment, int64_t number) {
    const std::optional<v1::LogSummary>& summary = segment.before();
    if (!summary) {
      if (segment.games() > 0 && !segment.FollowsDamage(0))
        Problem(segment.path(), "its summary is missing");
      return;
    }
    const int64_t before = summary->games();
    if (previous_ == 0 && number > 1) {
      audit_.deleted_games = before - audit_.games;
      const bool inherited = before <= expected_.games_of_parent;
      const bool explained = inherited || expected_.may_be_pruned;
      const char* fate = inherited
                             ? "are those of the run that it was forked from"
                             : "have been deleted under a retention limit";
      (explained ? audit_.notes : audit_.problems)
          .push_back(absl::StrCat(
              dir_.string(), ": the first ", before, " games ",
              explained ? fate
                        : "are missing, and no retention limit explains it"));
    } else if (before != counted_) {
      Problem(segment.path(), "it follows on from game ", before,
              ", but the segments before it end at game ", counted_);
    }
    counted_ = before;
  }

  void CheckFrames(const Segment& segment, bool is_last) {
    if (const auto damage = segment.damage(); !damage.empty()) {
      Problem(segment.path(), "a damaged record at byte ", damage.front(),
              AndMore(std::ssize(damage)));
    }
    if (segment.good_size() == segment.size()) return;
    if (!is_last) {
      Problem(segment.path(), "it is damaged from byte ", segment.good_size(),
              " to its end");
    } else if (!expected_.live) {
      audit_.notes.push_back(
          absl::StrCat(segment.path().string(), ": a torn record at byte ",
                       segment.good_size(), ", which the next learner drops"));
    }
  }

  void CheckGames(const Segment& segment) {
    absl::Status first_fault;
    int faults = 0;
    for (int i = 0; i < segment.games(); ++i) {
      const absl::Status status = CheckGame(segment, i);
      first_fault.Update(status);
      if (!status.ok()) ++faults;
    }
    if (faults > 0)
      Problem(segment.path(), first_fault.message(), AndMore(faults));
    counted_ += segment.games();
    audit_.games += segment.games();
    ++audit_.segments;
  }

  absl::Status CheckGame(const Segment& segment, int index) {
    SPAR_ASSIGN_OR_RETURN(const v1::GameRecord game, segment.Game(index));
    audit_.positions += game.moves_size();
    absl::Status fault;
    if (!seen_.Insert(game)) {
      fault = absl::DataLossError("it is stored twice");
    } else if (expected_.game != nullptr) {
      fault = Replay(game, *expected_.game, /*lambda=*/1).status();
    }
    if (fault.ok()) return fault;
    return absl::DataLossError(absl::StrFormat(
        "game %016x-%d: %s", game.actor(), game.sequence(), fault.message()));
  }

  const Path dir_;
  const LogExpectations& expected_;
  Audit& audit_;
  GameIds seen_;
  int64_t previous_ = 0;  // The last segment's number.
  int64_t counted_ = 0;   // The run's games up to its end.
};

void AuditLog(const Path& dir, const LogExpectations& expected,
              const AuditOptions& options, Audit& audit) {
  const auto numbers = ListSegments(FileSystem::Real(), dir);
  if (!numbers.ok()) {
    audit.problems.emplace_back(numbers.status().message());
    return;
  }
  LogAuditor auditor(dir, expected, audit);
  int done = 0;
  for (const int64_t number : *numbers) {
    if (options.stop.stop_requested()) return;
    auditor.Check(number, /*is_last=*/number == numbers->back());
    if (++done % kSegmentsPerProgressLine == 0) {
      options.progress(
          absl::StrCat("checked ", done, " of ", numbers->size(), " segments"));
    }
  }
  auditor.CheckTotal();
}

bool IsThere(const Path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

// The order of its checks suits a live run: what the database says is read
// before the files that must bear it out.
class RunAuditor {
 public:
  RunAuditor(RunFolder folder, const AuditOptions& options, bool live)
      : folder_(std::move(folder)), options_(options), live_(live) {}

  Audit Run() && {
    Record(folder_.config(), CheckConfig());
    CheckDatabase();
    Record(folder_.best(), CheckBest());
    Record(folder_.checkpoint(), CheckCheckpoint());
    for (const Candidate& candidate : candidates_) {
      if (options_.stop.stop_requested()) break;
      Record(folder_.model(candidate.number), CheckStored(candidate.number));
    }
    const v1::RetentionConfig& limits = config_.retention();
    AuditLog(folder_.games(),
             {.game = options_.replay_games ? game_.get() : nullptr,
              .least_games = least_games_,
              .may_be_pruned = game_limit_changed_ || limits.keep_games() > 0 ||
                               limits.max_game_megabytes() > 0,
              .games_of_parent =
                  candidates_.empty() ? 0 : candidates_[0].stored_at.games,
              .live = live_},
             options_, audit_);
    return std::move(audit_);
  }

 private:
  void Record(const Path& path, const absl::Status& status) {
    if (status.ok()) return;
    const bool named = absl::StrContains(status.message(), path.string());
    audit_.problems.push_back(
        absl::StrCat(named ? "" : path.string() + ": ", status.message()));
  }

  absl::Status CheckConfig() {
    SPAR_ASSIGN_OR_RETURN(config_, configs::StoredConfig(folder_.config()));
    SPAR_ASSIGN_OR_RETURN(game_, MakeGame(config_.game()));
    return configs::ResumedConfig(folder_.config(), config_.game(), {})
        .status();
  }

  void CheckDatabase() {
    const auto copied = RunDatabase::Of(Sqlite::FromFile(folder_.database()));
    const auto logged = RunDatabase::Of(ReadDatabaseLog(folder_));
    Record(folder_.database(),
           copied.ok() ? (*copied)->Check() : copied.status());
    if (IsThere(folder_.database_log()))  // run.db is enough without it.
      Record(folder_.database_log(),
             logged.ok() ? (*logged)->Check() : logged.status());
    // Whatever fails here has just been reported.
    if (const auto& database = logged.ok() ? logged : copied; database.ok())
      NoteDatabase(**database).IgnoreError();
  }

  absl::Status NoteDatabase(RunDatabase& database) {
    SPAR_ASSIGN_OR_RETURN(candidates_, database.Candidates());
    best_ = BestNumber(candidates_);
    SPAR_ASSIGN_OR_RETURN(least_games_, database.GamesLastSeen());
    SPAR_ASSIGN_OR_RETURN(const auto settings, database.Settings());
    for (const std::string& setting : settings) {
      model_limit_changed_ |= absl::StrContains(setting, "keep_models");
      game_limit_changed_ |= absl::StrContains(setting, "keep_games") ||
                             absl::StrContains(setting, "max_game_");
    }
    return absl::OkStatus();
  }

  absl::Status CheckFits(const net::Model& model) const {
    if (game_ == nullptr || model.encoding == game_->encoding())
      return absl::OkStatus();
    return absl::DataLossError(absl::StrCat(
        "this network for ", model.game,
        " does not have the inputs and outputs of ", game_->name()));
  }

  absl::Status CheckStored(int64_t number) {
    const absl::StatusOr<net::Model> model =
        net::LoadModel(folder_.model(number));
    // A live run's best and latest move on.
    const bool needed =
        live_ ? IsCurvePoint(number)
              : IsIndispensable(number, best_, candidates_.back().number);
    // Retention takes the oldest first, but for one that is the best just then.
    const bool may_be_pruned =
        (config_.retention().keep_models() > 0 || model_limit_changed_) &&
        (live_ || !past_the_pruned_);
    if (absl::IsNotFound(model.status()) && may_be_pruned && !needed)
      return absl::OkStatus();
    if (!needed && !candidates_[number].promoted()) past_the_pruned_ = true;
    SPAR_RETURN_IF_ERROR(model.status());
    ++audit_.models;
    return CheckFits(*model);
  }

  absl::Status CheckBest() {
    if (candidates_.empty()) return absl::OkStatus();
    SPAR_ASSIGN_OR_RETURN(const net::Model copy,
                          net::LoadModel(folder_.best()));
    // If the original is damaged, that is reported in its turn.
    const absl::StatusOr<net::Model> best =
        net::LoadModel(folder_.model(best_));
    if (live_ || !best.ok() || copy == *best) return CheckFits(copy);
    const auto ousted =
        net::LoadModel(folder_.model(candidates_[best_].opponent));
    if (!ousted.ok() || copy != *ousted)
      return absl::DataLossError(absl::StrCat("it is not network ", best_));
    audit_.notes.push_back(
        absl::StrCat(folder_.best().string(),
                     ": it is one promotion behind, until the next learner"));
    return absl::OkStatus();
  }

  absl::Status CheckCheckpoint() {
    SPAR_ASSIGN_OR_RETURN(const std::optional<v1::Checkpoint> saved,
                          ReadCheckpoint(folder_.checkpoint()));
    if (!saved) {
      audit_.notes.push_back(absl::StrCat(
          folder_.checkpoint().string(),
          ": there is none, so a resume starts from the last stored network"));
      return absl::OkStatus();
    }
    SPAR_ASSIGN_OR_RETURN(const net::Model model,
                          net::ParseModel(saved->model()));
    SPAR_RETURN_IF_ERROR(CheckFits(model));
    return Training::Resume(config_, *saved, {.device = "cpu"}, /*seed=*/0)
        .status();
  }

  const RunFolder folder_;
  const AuditOptions& options_;
  const bool live_;
  Audit audit_;

  v1::Config config_;
  std::shared_ptr<const Game> game_;  // Null if the config is damaged.
  std::vector<Candidate> candidates_;
  int64_t best_ = 0;
  int64_t least_games_ = 0;
  bool past_the_pruned_ = false;
  // By --set, so that a limit which is off now may once have been on.
  bool model_limit_changed_ = false;
  bool game_limit_changed_ = false;
};

}  // namespace

absl::StatusOr<Audit> AuditRun(const RunFolder& folder,
                               const AuditOptions& options) {
  if (!folder.HoldsRun() && !IsThere(folder.database())) {
    return absl::NotFoundError(
        absl::StrCat(folder.dir.string(), " is not a run folder"));
  }
  const bool live = RunLock::IsHeld(folder);
  Audit audit = RunAuditor(folder, options, live).Run();
  // A learner that has started meanwhile may have pruned or promoted.
  if (!audit.problems.empty() && !live && RunLock::IsHeld(folder))
    audit = RunAuditor(folder, options, /*live=*/true).Run();
  if (options.stop.stop_requested())
    return absl::CancelledError("stopped before the check was complete");
  return audit;
}

}  // namespace spar::learner
