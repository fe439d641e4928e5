#ifndef SPAR_GAMES_RECORD_H_
#define SPAR_GAMES_RECORD_H_

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "base/files.h"
#include "games/game.h"

namespace spar {

inline constexpr int64_t kMaxRecordFileBytes = int64_t{64} << 20;

struct Tag {
  std::string name;
  std::string value;

  bool operator==(const Tag&) const = default;
};

// How a game of backgammon went, which its moves do not tell in full: they
// leave out the cube, and in a match the last leads on to the next game.
struct Tally {
  int plays = 0;       // Turns with no play included, and no throws.
  int doubles = 0;     // Offered, whether taken or not.
  std::string final;   // The position ID after the last play.
  int points = 0;      // The first player's gain; 0 in an unfinished game.
  std::string ending;  // "out", "resign" or "drop"; empty if unfinished.
  std::array<int, 2> score = {};  // Of the match or the session, afterwards.
};

// One game of a record file. Its text is UTF-8.
struct Record {
  int number = 0;  // Among the file's games, from 1.
  int line = 0;    // Where it begins.
  std::shared_ptr<const Game> game;
  std::unique_ptr<State> start;
  // Each is legal once State::PlayOn has been called.
  std::vector<Move> moves;
  std::string first_player;
  std::string second_player;
  std::string result;     // As recorded.
  std::vector<Tag> tags;  // Its header, in the format's own terms.
  std::optional<Tally> tally = std::nullopt;  // For backgammon.
  // The indexes into `moves`, in order, of passes that the file does not hold.
  // They stand where one colour moved twice running.
  std::vector<int> implied = {};
  // Where a game of Go has its board edited between moves, `start` is the board
  // after the last edit, and these are the stretches of play before it.
  std::vector<Record> earlier = {};
  std::vector<Move> dead =
      {};                   // The stones of Go that the file counts as dead.
  std::string source = {};  // Go as SGF, or draughts as PDN, with all remarks.

  // The position after the last move.
  std::unique_ptr<State> Final() const;
  // The same as Game::ParsePosition reads it.
  std::string FormatFinal() const;
  // `start` as Game::ParsePosition reads it.
  std::string FormatStart() const;
  // Those of `earlier`, and then this.
  std::vector<const Record*> Stretches() const;
};

// Which rules a file's games are played by. Either game may be null.
struct RecordOptions {
  std::shared_ptr<const Game> game = nullptr;    // Whatever the file says.
  std::shared_ptr<const Game> likely = nullptr;  // Where it does not say.
  // Makes the file a list of Go moves, written thus: see go/move_list.h.
  std::string notation = {};
};

// Takes each game in turn, or the reason that it could not be read, as in
// "club.pdn:41: game 3, move 12: ...". An error from it ends the reading.
using RecordSink = absl::FunctionRef<absl::Status(absl::StatusOr<Record>)>;

// Reads a file of up to kMaxRecordFileBytes, in the format that its content or
// its extension shows. A bad game goes to `sink` and is no error here; a file
// with no games is.
absl::Status ReadRecords(const Path& path, const RecordOptions& options,
                         RecordSink sink);
// The same for the contents of a file, which errors call `name`.
absl::Status ParseRecords(const Path& name, std::string_view contents,
                          const RecordOptions& options, RecordSink sink);

// For the readers of formats: an error that names its place. `move` is the
// number that the file gives the move, or 0 for an error that is in no move.
absl::Status RecordError(std::string_view file, int line, int game, int move,
                         std::string_view cause);

// What an annotator says about a move.
struct Annotation {
  std::string mark;  // Such as "?".
  std::string comment;
  std::optional<Move> better;
  std::optional<float> win_rate =
      std::nullopt;  // The first player's, after it.
};

// The game in its usual format, with one annotation for each move that the file
// holds.
absl::StatusOr<std::string> FormatAnnotated(
    const Record& record, std::span<const Annotation> annotations);

}  // namespace spar

#endif  // SPAR_GAMES_RECORD_H_
