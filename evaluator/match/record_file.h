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
  // What the first release's records have in its place, if that differs.
  std::optional<std::string> first_value = std::nullopt;
};

// The file of a match's games, from which it resumes. It is only ever added to,
// but for a torn last record, which is dropped.
//
// A share of the match has a file of its own beside it, such as games.2of4.sgf
// for games.sgf. Each of these files is opened with the games of all the
// others.
class RecordFile {
 public:
  using Restorer = absl::FunctionRef<void(const PairReport&)>;

  // Creates the file, or hands the pairs that it holds to `restore`. It refuses
  // one that is in use, or that holds anything but games of a match with these
  // traits and, if it is given, this seed. `game` must outlive it.
  static absl::StatusOr<std::unique_ptr<RecordFile>> Open(
      const Path& whole, const Game& game, std::vector<MatchTrait> traits,
      std::optional<uint64_t> seed, Restorer restore, Share share = {});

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

  // Hands over the pairs that the other files have gained since the last call.
  absl::Status ReadOtherShares(Restorer restore);

 private:
  using FirstGames = std::map<PairId, GameReport>;  // That lack their second.
  struct OtherShare {
    size_t bytes_read = 0;
    FirstGames first_games;
  };

  RecordFile(const Path& whole, Share share, const Game& game,
             std::vector<MatchTrait> traits, std::optional<uint64_t> seed);

  absl::Status Resume(size_t size, Restorer restore);
  absl::StatusOr<GameNote> Take(std::string_view text, FirstGames& first_games,
                                Restorer restore);
  absl::Status CheckIsOurs(const GameNote& note) const;
  // Counts a game that is in the file, and returns the score before it.
  RunningScore AddToScore(const GameNote& note);
  absl::Status Write(std::string_view text) const;
  absl::Status WriteError() const;

  const Path whole_;  // The file of a match that is not shared.
  const Path path_;
  const Game& game_;
  const std::vector<MatchTrait> traits_;
  const std::string match_;  // As in GameNote.
  std::optional<uint64_t> seed_;
  int descriptor_ = -1;
  int64_t games_found_ = 0;
  FirstGames first_games_;
  std::map<Path, OtherShare> others_;
  std::map<std::pair<int, int>, RunningScore>
      scores_;  // By player and opponent.
};

// For a match that is given none.
uint64_t NewMatchSeed();

}  // namespace spar::evaluator

#endif  // SPAR_EVALUATOR_MATCH_RECORD_FILE_H_
