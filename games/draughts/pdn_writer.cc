#include "games/draughts/pdn_writer.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "games/draughts/fen.h"
#include "games/draughts/notation.h"
#include "games/draughts/pdn_game_type.h"
#include "games/utf8.h"

namespace spar::draughts {
namespace {

constexpr size_t kLineWidth = 79;

class WrappedText {
 public:
  // A phrase is never split.
  void Add(std::string_view phrase) {
    if (column_ > 0) {
      const bool fits = column_ + 1 + phrase.size() <= kLineWidth;
      text_ += fits ? ' ' : '\n';
      column_ = fits ? column_ + 1 : 0;
    }
    text_ += phrase;
    column_ += phrase.size();
  }

  void AddComment(std::string_view comment) {
    const std::string braced = absl::StrCat(
        "{", absl::StrReplaceAll(ToUtf8Line(comment), {{"}", ")"}}), "}");
    for (const std::string_view word : absl::StrSplit(braced, ' ')) Add(word);
  }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
  size_t column_ = 0;
};

// `tags`, and then those that say how to read the moves.
std::string FormatHeader(std::vector<Tag> tags, const Position& start) {
  const Rules& rules = start.rules();
  for (Tag& tag : GameTypeTags(rules)) tags.push_back(std::move(tag));
  if (start.board() != rules.start())
    tags.push_back({"FEN", FormatFen(rules, start.board())});
  std::string header;
  for (const auto& [name, value] : tags) {
    absl::StrAppend(&header, "[", name, " \"",
                    absl::StrReplaceAll(ToUtf8Line(value),
                                        {{"\\", "\\\\"}, {"\"", "\\\""}}),
                    "\"]\n");
  }
  return header + "\n";
}

// PDN 3.0 ends every game with "*", and leaves the result to its tag.
std::string FormatBody(Position position, std::span<const Move> moves,
                       std::span<const Annotation> annotations,
                       std::string_view last_words) {
  WrappedText body;
  int number = 1;
  bool interrupted = true;  // So that even the second side's move is numbered.
  for (size_t i = 0; i < moves.size(); ++i) {
    position.PlayOn();
    const Annotation note =
        i < annotations.size() ? annotations[i] : Annotation();
    const bool first = position.turn() == Turn::kFirst;
    const std::string label = absl::StrCat(number, first ? ". " : "... ");
    body.Add(absl::StrCat(first || interrupted ? label : "",
                          position.FormatMove(moves[i]), note.mark));
    if (!note.comment.empty()) body.AddComment(note.comment);
    if (note.better)
      body.Add(
          absl::StrCat("(", label, position.FormatMove(*note.better), ")"));
    interrupted = !note.comment.empty() || note.better;
    if (!first) ++number;
    position.Play(moves[i]);
  }
  if (!last_words.empty()) body.AddComment(last_words);
  body.Add("*");
  return body.text() + "\n\n";
}

std::string ResultOf(Position position, const Transcript& transcript) {
  using Scores = std::array<const char*, 3>;  // By Ending.
  const Scores scores = &position.rules() == &kInternational
                            ? Scores{"2-0", "1-1", "0-2"}
                            : Scores{"1-0", "1/2-1/2", "0-1"};
  if (transcript.conceded_by != Turn::kOver)
    return scores[transcript.conceded_by == Turn::kFirst ? kLoss : kWin];
  if (const std::optional<float> lead = transcript.judged_score) {
    if (*lead == 0) return scores[kDraw];
    return scores[*lead > 0 ? kWin : kLoss];
  }
  for (const Move move : transcript.moves) {
    position.PlayOn();
    position.Play(move);
  }
  if (position.turn() != Turn::kOver) return "*";
  const auto chances = position.Result().chances;
  return scores[std::ranges::max_element(chances) - chances.begin()];
}

}  // namespace

std::string FormatPdn(const Position& usual_start,
                      const Transcript& transcript) {
  const Rules& rules = usual_start.rules();
  const Position start =
      transcript.start.empty()
          ? usual_start
          : Position(rules, ParseFen(rules, transcript.start).value());
  const Colour first = rules.first;
  std::vector<Tag> tags = {{"Event", "Spar match"}};
  if (!transcript.round.empty()) tags.push_back({"Round", transcript.round});
  if (!transcript.remark.empty()) tags.push_back({"Remark", transcript.remark});
  for (const Colour colour : {kWhite, kBlack}) {
    const std::string& name =
        colour == first ? transcript.first_player : transcript.second_player;
    if (!name.empty()) tags.push_back({std::string(NameOf(colour)), name});
  }
  tags.push_back({"Result", ResultOf(start, transcript)});
  std::string last_words;
  if (transcript.conceded_by != Turn::kOver) {
    last_words = absl::StrCat(
        NameOf(transcript.conceded_by == Turn::kFirst ? first : Other(first)),
        transcript.forfeited ? " forfeits" : " resigns");
    tags.push_back(
        {"Termination", transcript.forfeited ? "rules infraction" : "normal"});
  } else if (transcript.judged_score) {
    tags.push_back({"Termination", "adjudication"});
  }
  return FormatHeader(std::move(tags), start) +
         FormatBody(start, transcript.moves, {}, last_words);
}

std::string FormatAnnotatedPdn(const Record& record,
                               std::span<const Annotation> annotations) {
  const auto& start = static_cast<const Position&>(*record.start);
  std::vector<Tag> tags = record.tags;
  for (const std::string_view name :
       {"Result", "Annotator", "GameType", "Variant", "FEN"}) {
    std::erase_if(tags, [name](const Tag& tag) {
      return absl::EqualsIgnoreCase(tag.name, name);
    });
  }
  tags.push_back({"Result", record.result});
  tags.push_back({"Annotator", "Spar"});
  return FormatHeader(std::move(tags), start) +
         FormatBody(start, record.moves, annotations, "");
}

}  // namespace spar::draughts
