#include "export/data/training_data.h"

#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/status.h"
#include "export/data/npz.h"
#include "export/values.h"
#include "games/record.h"

namespace spar::exports {
namespace {

template <typename To, typename From>
void AppendAll(std::vector<To>& to, const std::vector<From>& from) {
  to.insert(to.end(), from.begin(), from.end());
}

// The record must give any odds, which in Go are a komi and a handicap.
absl::StatusOr<std::string> RecordOf(const Game& game,
                                     const TrainingGame& played) {
  Transcript transcript = {.first_player = "Spar",
                           .second_player = "Spar",
                           .moves = played.moves,
                           .round = absl::StrCat(played.number)};
  // A stored game keeps its score, however the moves would be counted now.
  if (game.encoding().has_score) transcript.judged_score = played.result.score;
  SPAR_ASSIGN_OR_RETURN(const auto start, game.StartWith(played.odds));
  const std::shared_ptr<const Game> at_odds = game.GameAtOdds(*start);
  return (at_odds ? *at_odds : game).FormatRecord(transcript);
}

constexpr int kTrainingDataVersion = 1;

}  // namespace

absl::Status TrainingShard::Add(const TrainingGame& played) {
  const Encoding& encoding = game_->encoding();
  SPAR_ASSIGN_OR_RETURN(const std::string record, RecordOf(*game_, played));
  records_ += record;

  const net::TrainingBatch& batch = played.positions;
  AppendPlanes(encoding, batch.points, planes_);
  AppendAll(globals_, batch.globals);
  AppendAll(policy_, batch.policy);
  AppendAll(reply_, batch.reply);
  AppendAll(outcomes_, batch.outcomes);
  AppendAll(score_, batch.score);
  AppendAll(ownership_, batch.ownership);
  for (const auto [move, first_to_move] : played.places) {
    const Outcome result =
        first_to_move ? played.result : Opposite(played.result, encoding);
    final_outcomes_.insert(final_outcomes_.end(), result.chances.begin(),
                           result.chances.begin() + encoding.outcomes);
    if (encoding.has_score)
      final_score_.push_back(result.score / kPointsPerScoreUnit);
    game_indexes_.push_back(games_);
    moves_.push_back(move);
    players_.push_back(first_to_move ? 0 : 1);
  }
  ++games_;
  return absl::OkStatus();
}

int64_t TrainingShard::bytes() const {
  const auto total = [](const auto&... lists) {
    return ((lists.size() * sizeof(lists[0])) + ...);
  };
  return total(records_, planes_, globals_, policy_, reply_, outcomes_, score_,
               ownership_, final_outcomes_, final_score_, game_indexes_, moves_,
               players_);
}

bool TrainingShard::records_are_full() const {
  return std::ssize(records_) >= kMaxRecordFileBytes / 2;
}

absl::Status TrainingShard::WriteArrays(const Path& path) const {
  const Encoding& encoding = game_->encoding();
  NpzWriter npz;
  absl::Status status;
  const auto add = [&](const char* name, const auto& values, auto... sizes) {
    status.Update(npz.Add(name, {positions(), sizes...}, values));
  };
  if (encoding.has_board())
    add("planes", planes_, encoding.planes, encoding.height, encoding.width);
  add("globals", globals_, encoding.globals);
  if (encoding.policy_size() > 0) {
    add("policy", policy_, encoding.policy_size());
    add("reply", reply_, encoding.policy_size());
  }
  add("outcomes", outcomes_, encoding.outcomes);
  add("final_outcomes", final_outcomes_, encoding.outcomes);
  if (encoding.has_score) {
    add("score", score_);
    add("final_score", final_score_);
  }
  if (encoding.has_ownership)
    add("ownership", ownership_, encoding.height, encoding.width);
  add("game", game_indexes_);
  add("move", moves_);
  add("player", players_);
  SPAR_RETURN_IF_ERROR(status);
  return WriteFileAtomically(path, std::move(npz).Finish());
}

absl::Status TrainingShard::WriteRecords(const Path& path) const {
  return WriteFileAtomically(path, records_);
}

TrainingFolder::TrainingFolder(Path dir, const Game& game, int64_t shard_bytes,
                               Progress progress)
    : dir_(std::move(dir)),
      game_(&game),
      shard_bytes_(shard_bytes),
      progress_(std::move(progress)),
      shard_(game) {}

absl::StatusOr<TrainingFolder> TrainingFolder::Create(Path dir,
                                                      const Game& game,
                                                      int64_t shard_bytes,
                                                      Progress progress) {
  std::error_code error;
  std::filesystem::create_directories(dir, error);
  if (!error && std::filesystem::is_empty(dir, error))
    return TrainingFolder(std::move(dir), game, shard_bytes,
                          std::move(progress));
  if (error) {
    return BadInput("cannot make the folder ", dir.string(), ": ",
                    error.message());
  }
  return BadInput(dir.string(),
                  " is not empty; remove it, or choose another --out");
}

absl::Status TrainingFolder::Add(const TrainingGame& played) {
  SPAR_RETURN_IF_ERROR(shard_.Add(played));
  if (shard_.bytes() < shard_bytes_ && !shard_.records_are_full())
    return absl::OkStatus();
  return WriteShard();
}

absl::Status TrainingFolder::WriteShard() {
  const std::string name = absl::StrFormat("%06d", written_.size() + 1);
  const Written files = {
      .arrays = name + ".npz",
      .records = absl::StrCat(name, ".", game_->record_format().extension()),
      .games = shard_.games(),
      .positions = shard_.positions()};
  SPAR_RETURN_IF_ERROR(shard_.WriteRecords(dir_ / files.records));
  SPAR_RETURN_IF_ERROR(shard_.WriteArrays(dir_ / files.arrays));
  progress_(absl::StrFormat("wrote %s: %d positions from %d games",
                            (dir_ / files.arrays).string(), files.positions,
                            files.games));
  written_.push_back(files);
  games_ += files.games;
  positions_ += files.positions;
  shard_ = TrainingShard(*game_);
  return absl::OkStatus();
}

absl::Status TrainingFolder::Finish(float lambda) {
  if (shard_.games() > 0) SPAR_RETURN_IF_ERROR(WriteShard());
  if (games_ == 0) return BadInput("no game is fit to be written");
  FloatJson manifest = {{"format_version", kTrainingDataVersion},
                        {"game", game_->name()},
                        {"feature_version", game_->encoding().version},
                        {"lambda", lambda},
                        {"games", games_},
                        {"positions", positions_},
                        {"shards", FloatJson::array()}};
  for (const Written& files : written_) {
    manifest["shards"].push_back({{"arrays", files.arrays},
                                  {"records", files.records},
                                  {"games", files.games},
                                  {"positions", files.positions}});
  }
  return WriteFileAtomically(dir_ / "manifest.json",
                             manifest.dump(/*indent=*/2) + "\n");
}

}  // namespace spar::exports
