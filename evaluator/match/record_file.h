#ifndef SPAR_EVALUATOR_MATCH_RECORD_FILE_H_
#define SPAR_EVALUATOR_MATCH_RECORD_FILE_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "base/files.h"
#include "evaluator/match/match.h"
#include "games/game.h"

namespace spar::evaluator {

struct GameNote;

// One thing that tells a match from another.
struct MatchTrait {
  std::string difference;  // Such as "other players".
  std::string value;
};

// The file of a match's games, from which it resumes. It is only ever added to,
// but for a torn last record, which is dropped.
class RecordFile {
 public:
  using Restorer = absl::FunctionRef<void(const PairReport&)>;

  // Creates the file, or hands the pairs that it holds to `restore`. It refuses
  // one that is in use, or that holds anything but games of a match with these
  // traits and, if it is given, this seed. `game` must outlive it.
  static absl::StatusOr<std::unique_ptr<RecordFile>> Open(
      const Path& path, const Game& game, std::vector<MatchTrait> traits,
      std::optional<uint64_t> seed, Restorer restore);

  RecordFile(const RecordFile&) = delete;
  RecordFile& operator=(const RecordFile&) = delete;
  ~RecordFile();

  // That of its games, or else the one given, or else a new one.
  uint64_t seed() const { return *seed_; }
  int64_t games_found() const { return games_found_; }

  // A pair whose second game was torn is played again. This gives it back its
  // first game, which stands.
  PairReport Mended(PairReport pair) const;

  absl::Status Append(const PairReport& pair);

 private:
  RecordFile(Path path, const Game& game, std::vector<MatchTrait> traits,
             std::optional<uint64_t> seed);

  absl::Status Resume(size_t size, Restorer restore);
  absl::Status Take(std::string_view text, Restorer restore);
  absl::Status CheckIsOurs(const GameNote& note) const;
  // Counts a game that is in the file, and returns the score before it.
  RunningScore AddToScore(const GameNote& note);
  absl::Status Write(std::string_view text) const;
  absl::Status WriteError() const;

  const Path path_;
  const Game& game_;
  const std::vector<MatchTrait> traits_;
  const std::string match_;  // As in GameNote.
  std::optional<uint64_t> seed_;
  int descriptor_ = -1;
  int64_t games_found_ = 0;
  std::map<PairId, GameReport> first_games_;  // That lack their second.
  std::map<std::pair<int, int>, RunningScore>
      scores_;  // By player and opponent.
};

// For a match that is given none.
uint64_t NewMatchSeed();

}  // namespace spar::evaluator

#endif  // SPAR_EVALUATOR_MATCH_RECORD_FILE_H_
