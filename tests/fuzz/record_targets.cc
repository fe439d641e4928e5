#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "games/go/records/record_count.h"
#include "games/record.h"
#include "games/registry.h"
#include "tests/fuzz/promises.h"
#include "tests/fuzz/targets.h"
#include "tests/support/status.h"

namespace spar::fuzz {
namespace {

void CheckMoves(const Record& record) {
  for (const Record* stretch : record.Stretches()) {
    const std::unique_ptr<State> state = stretch->start->Clone();
    for (const Move move : stretch->moves) {
      state->PlayOn();
      Require(state->IsLegal(move) ||
                  (state->stake() && state->turn() == Turn::kChance),
              "a record's moves are legal, but for cube actions");
      state->Play(move);
    }
  }
}

void CheckText(const Record& record) {
  Require(IsUtf8Line(record.first_player) && IsUtf8Line(record.second_player) &&
              IsUtf8Line(record.result),
          "names and results are lines of UTF-8");
  for (const auto& [name, value] : record.tags)
    Require(IsUtf8(name) && IsUtf8(value), "tags are UTF-8");
}

// What `spar replay` prints is what other commands take.
void CheckFinalPosition(const Record& record) {
  const auto game = Must(MakeGame(record.game->name()));
  const auto read = Must(game->ParsePosition(record.FormatFinal()));
  Require(record.tally ? read->FormatPosition() == record.FormatFinal()
                       : read->Diagram() == record.Final()->Diagram(),
          "the final position reads back: ", record.FormatFinal());
}

void CheckAnnotating(const Record& record, const Path& name) {
  const std::vector<Annotation> notes(
      record.moves.size(), {.mark = "?", .comment = "]}\\", .better = {}});
  const std::string text = Must(FormatAnnotated(record, notes));
  int games = 0;
  Must(ParseRecords(name, text, {}, [&](absl::StatusOr<Record> again) {
    Require(again.ok() && again->moves == record.moves,
            "an annotated game reads back: ", ErrorOf(again), "\n", text);
    ++games;
    return absl::OkStatus();
  }));
  Require(games == 1, "an annotated game is one game: ", text);
}

bool TryRecords(const Path& name, std::string_view input,
                const RecordOptions& options = {}) {
  bool any = false;
  Accepted(ParseRecords(name, input, options, [&](absl::StatusOr<Record> read) {
    if (!Accepted(read)) return absl::OkStatus();
    any = true;
    CheckMoves(*read);
    CheckText(*read);
    CheckFinalPosition(*read);
    if (read->game->family() == "go") Must(go::CountRecord(*read, read->dead));
    if (!read->tally && !options.game) CheckAnnotating(*read, name);
    return absl::OkStatus();
  }));
  return any;
}

}  // namespace

bool TrySgf(std::string_view input) { return TryRecords("a.sgf", input); }
// Its first lines tell which of the three formats it is in.
bool TryServerRecord(std::string_view input) {
  return TryRecords("a.ngf", input);
}
bool TryPdn(std::string_view input) { return TryRecords("a.pdn", input); }
bool TryMat(std::string_view input) { return TryRecords("a.mat", input); }

// The first line names the game. The file's name gives no hint of its format.
bool TryMoveList(std::string_view input) {
  const auto game = MakeGame(TakeLine(input));
  return Accepted(game) && TryRecords("a.txt", input, {.game = *game});
}

}  // namespace spar::fuzz
