#ifndef SPAR_GAMES_RECORD_H_
#define SPAR_GAMES_RECORD_H_

#include <any>
#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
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
// leave out a resignation, and in a match the last leads on to the next game.
struct Tally {
  int plays = 0;       // Turns with no play included, and no rolls.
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
  // Each is legal once State::PlayOn has been called, but for cube actions that
  // the rules lack, such as a beaver. State::Play takes those before a roll.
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
  // The stones of Go that the file counts as dead.
  std::vector<Move> dead = {};
  // In its game's usual format, with all remarks, if that can be annotated.
  std::string source = {};
  // `start` as the file gives it, where State::FormatStart may not tell it.
  std::string set_up = {};
  // Whatever else its reader has to tell its game's RecordFormat.
  std::any details = {};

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
  // Makes the file a list of Go moves, written thus: such as "gtp".
  std::string notation = {};

  // One of the two, or null.
  const Game* expected() const { return (game ? game : likely).get(); }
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

// For the readers of formats: the file in hand.
struct RecordFile {
  std::string name;
  std::string extension;  // In lower case, as in ".sgf".
  std::string_view text;  // With "\n" for each line end.
  RecordOptions options;
  // A byte-order mark has settled the encoding, and `text` is in UTF-8.
  bool decoded = false;
};

// How sure a reader is that a file is in its format. The surest reads it, and
// of those the first in the registry.
enum class Fit : uint8_t {
  kNone,
  kLastResort,  // The format has no mark by which to know it.
  kLikely,
  kByExtension,
  kByMark,
  kAskedFor,
};

struct RecordReader {
  std::function<Fit(const RecordFile&)> fit;
  // As ReadRecords does.
  std::function<absl::Status(const RecordFile&, RecordSink)> read;
};

// An error that names its place. `move` is the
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

// What `spar replay` says of a record, besides its header.
struct RecordSummary {
  using Value = std::variant<int, double, std::string, std::array<int, 2>>;

  int moves = 0;      // As the file counts them.
  std::string final;  // The last position.
  std::string text;   // What follows "12 moves".
  std::vector<std::pair<std::string, Value>> fields = {};  // For the JSON.
};

// What is done with a game's records, but for reading and writing them. This
// class itself serves a game that keeps to generic SGF. Each function must be
// given a record or a state of the format's own game.
class RecordFormat {
 public:
  virtual ~RecordFormat() = default;

  // Of the files that Game::FormatRecord fills.
  virtual std::string_view extension() const { return "sgf"; }

  // The game in this format, with one annotation for each move that the file
  // holds.
  virtual absl::StatusOr<std::string> Annotate(
      const Record& record, std::span<const Annotation> annotations) const;

  // `dead` is a list of the stones to lift, in place of the record's own.
  virtual absl::StatusOr<RecordSummary> Summarise(
      const Record& record, std::optional<std::string_view> dead) const;

  // Refuses a set-up, from any game of the family, that `game` cannot begin at.
  virtual absl::Status CheckSetUp(const Game& /*game*/,
                                  const State& /*start*/) const {
    return absl::OkStatus();
  }
};

inline absl::StatusOr<std::string> FormatAnnotated(
    const Record& record, std::span<const Annotation> annotations) {
  return record.game->record_format().Annotate(record, annotations);
}

}  // namespace spar

#endif  // SPAR_GAMES_RECORD_H_
