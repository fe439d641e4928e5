#include "games/plugin/own_records.h"

#include <memory>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "games/formats/text.h"
#include "games/plugin/plugin_state.h"

namespace spar::plugin {
namespace {

const char* ResultText(const Game& game, const Transcript& transcript,
                       const State& end) {
  if (transcript.conceded_by != Turn::kOver)
    return transcript.conceded_by == Turn::kFirst ? "0-1" : "1-0";
  if (end.turn() != Turn::kOver) return "*";
  const float value = game.Value(end.Result());
  if (value == 0) return "1/2-1/2";
  return value > 0 ? "1-0" : "0-1";
}

absl::StatusOr<Record> RecordOf(const spar_game& rules, const RecordFile& file,
                                int number, const game::Record& read) {
  const auto moves = PluginState(rules).PlayNamed(read.moves);
  if (!moves.ok())
    return BadInput(file.name, ": game ", number, ", ",
                    moves.status().message());
  return Record{
      .number = number,
      .line = 1,
      .game = file.options.game ? file.options.game : file.options.likely,
      .start = file.options.expected()->Start(),
      .moves = *moves,
      .first_player = ToUtf8Line(read.first_player),
      .second_player = ToUtf8Line(read.second_player),
      .result = ToUtf8Line(read.result),
      .tags = {}};
}

const OwnRecords* FormatExpected(const RecordFile& file) {
  const Game* game = file.options.expected();
  return game ? dynamic_cast<const OwnRecords*>(&game->record_format())
              : nullptr;
}

}  // namespace

RecordReader OwnRecords::Reader() {
  return {.fit =
              [](const RecordFile& file) {
                const OwnRecords* format = FormatExpected(file);
                if (format == nullptr) return Fit::kNone;
                return file.extension == absl::StrCat(".", format->extension())
                           ? Fit::kAskedFor
                           : Fit::kByExtension;
              },
          .read =
              [](const RecordFile& file, RecordSink sink) {
                return FormatExpected(file)->Read(file, sink);
              }};
}

absl::StatusOr<std::string> OwnRecords::Annotate(
    const Record& /*record*/,
    std::span<const Annotation> /*annotations*/) const {
  return BadInput("the records of ", rules_.name, " cannot hold annotations");
}

std::string OwnRecords::Write(const Game& game,
                              const Transcript& transcript) const {
  const std::unique_ptr<State> state =
      game.ParsePosition(transcript.start).value();
  std::string moves = transcript.start;
  for (const Move move : transcript.moves) {
    absl::StrAppend(&moves, moves.empty() ? "" : " ", state->FormatMove(move));
    state->Play(move);
  }
  const std::string first = ToUtf8Line(transcript.first_player);
  const std::string second = ToUtf8Line(transcript.second_player);
  const std::string remark = ToUtf8Line(transcript.remark);
  const spar_game_record record = {first.c_str(), second.c_str(), moves.c_str(),
                                   ResultText(game, transcript, *state),
                                   remark.c_str()};
  std::string text;
  rules_.write_record(&record, Into(text));
  return text.ends_with('\n') ? text : text + '\n';
}

absl::Status OwnRecords::Read(const RecordFile& file, RecordSink sink) const {
  using Records = std::vector<game::Record>;
  Records records;
  std::string error;
  rules_.read_records(
      std::string(file.text).c_str(), &records,
      [](void* to, const spar_game_record* read) {
        static_cast<Records*>(to)->push_back({read->first_player,
                                              read->second_player, read->moves,
                                              read->result, read->remark});
      },
      Into(error));
  if (!error.empty()) return BadInput(file.name, ": ", ToUtf8Line(error));
  for (int number = 0; const game::Record& read : records)
    SPAR_RETURN_IF_ERROR(sink(RecordOf(rules_, file, ++number, read)));
  return absl::OkStatus();
}

}  // namespace spar::plugin
