#include "games/draughts/records/pdn_writer.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "games/draughts/fen.h"
#include "games/draughts/notation.h"
#include "games/draughts/records/pdn_game_type.h"
#include "games/draughts/records/pdn_parser.h"
#include "games/formats/text.h"

namespace spar::draughts {
namespace {

using enum PdnToken::Kind;

constexpr size_t kLineWidth = 79;

// How Spar's own comments begin. Where it has marked the move, the mark comes
// before the "]", so that a later annotation can take back just what it added.
constexpr std::string_view kSignature = "{[Spar";

class WrappedText {
 public:
  // A phrase is never split. One that begins with "%" has a line to itself.
  void Add(std::string_view phrase) {
    const bool alone = phrase.starts_with('%');
    const bool joins = text_.ends_with('(') || phrase == ")";
    if (column_ > 0 && (alone || !joins)) {
      const bool fits = !alone && column_ + 1 + phrase.size() <= kLineWidth;
      text_ += fits ? ' ' : '\n';
      column_ = fits ? column_ + 1 : 0;
    }
    absl::StrAppend(&text_, phrase, alone ? "\n" : "");
    column_ = alone ? 0 : column_ + phrase.size();
  }

  // `opening` has the brace.
  void AddComment(std::string_view opening, std::string_view comment) {
    std::vector<std::string> words = absl::StrSplit(
        absl::StrReplaceAll(ToUtf8Line(comment), {{"}", ")"}}) + "}", ' ');
    words.front().insert(0, opening);
    for (const std::string& word : words) Add(word);
  }

  // PDN 3.0 ends every game with "*", and leaves the result to its tag.
  std::string EndGame() {
    Add("*");
    return text_ + "\n\n";
  }

 private:
  std::string text_;
  size_t column_ = 0;
};

std::string FormatHeader(const std::vector<Tag>& tags) {
  std::string header;
  for (const auto& [name, value] : tags) {
    absl::StrAppend(&header, "[", name, " \"",
                    absl::StrReplaceAll(ToUtf8Line(value),
                                        {{"\\", "\\\\"}, {"\"", "\\\""}}),
                    "\"]\n");
  }
  return header + "\n";
}

void AddStartTag(const Position& start, std::vector<Tag>& tags) {
  if (start.board() != start.rules().start())
    tags.push_back({"FEN", FormatFen(start.rules(), start.board())});
}

bool FirstIsToMove(const Position& position) {
  return position.turn() == Turn::kFirst;
}

std::string MoveLabel(int number, const Position& position) {
  return absl::StrCat(number, FirstIsToMove(position) ? ". " : "... ");
}

std::string FormatBody(Position position, std::span<const Move> moves,
                       std::string_view last_words) {
  WrappedText body;
  int number = 1;
  for (size_t i = 0; i < moves.size(); ++i) {
    position.PlayOn();
    const bool first = FirstIsToMove(position);
    body.Add((first || i == 0 ? MoveLabel(number, position) : "") +
             position.FormatMove(moves[i]));
    if (!first) ++number;
    position.Play(moves[i]);
  }
  if (!last_words.empty()) body.AddComment("{", last_words);
  return body.EndGame();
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

// A move of the main line, and what the file says after it.
struct Passage {
  std::string_view move;
  // Each is one mark, NAG or comment, or a whole variation.
  std::vector<std::vector<PdnToken>> remarks = {};
};

// The first two have no move: they are what comes before the tags, and before
// the first move.
std::vector<Passage> SplitIntoPassages(std::string_view source) {
  std::vector<Passage> passages(1);
  int64_t depth = 0;
  PdnLexer lexer(source);
  for (PdnToken token = lexer.Next(); token.kind != kEnd;
       token = lexer.Next()) {
    const PdnToken::Kind kind = token.kind;
    if (passages.size() == 1 && kind != kRemark && kind != kResult) {
      passages.emplace_back();
      if (kind != kTag) std::swap(passages[0], passages[1]);
    }
    if (depth == 0 && kind == kMove) passages.push_back({token.written});
    auto& remarks = passages.back().remarks;
    if (depth == 0 && (kind == kRemark || kind == kOpen))
      remarks.emplace_back();
    if (kind == kOpen) ++depth;
    if (depth > 0 || kind == kRemark)
      remarks.back().push_back(std::move(token));
    if (kind == kClose) --depth;
  }
  return passages;
}

// In UTF-8, read as the tags are.
std::string TextOf(const PdnToken& token) { return ToUtf8Lines(token.written); }

bool IsStrength(std::string_view remark) {
  return remark.find_first_not_of("(!?)") == std::string_view::npos &&
         remark != "(";
}

// The first six NAGs stand for the strengths.
bool JudgesMove(const std::vector<PdnToken>& remark) {
  const std::string_view text = remark.front().written;
  return IsStrength(text) || (text.size() == 2 && text >= "$1" && text <= "$6");
}

// Drops Spar's comment, the mark that it owns to, and its one better move.
void RemoveAnnotation(Passage& passage) {
  auto& remarks = passage.remarks;
  const auto own = std::ranges::find_if(remarks, [](const auto& remark) {
    const std::string_view text = remark.front().written;
    return text.starts_with(absl::StrCat(kSignature, "]")) ||
           text.starts_with(absl::StrCat(kSignature, " ?"));
  });
  if (own == remarks.end()) return;
  const bool marked = own->front().written.starts_with(
      absl::StrCat(kSignature, " ", remarks.front().front().written, "]"));
  const bool has_better =
      own + 1 != remarks.end() &&
      std::ranges::equal(own[1], std::array{kOpen, kMoveNumber, kMove, kClose},
                         {}, &PdnToken::kind);
  remarks.erase(own, own + (has_better ? 2 : 1));
  if (marked) remarks.erase(remarks.begin());
}

void AddRemarks(const Passage& passage, WrappedText& body) {
  for (const std::vector<PdnToken>& remark : passage.remarks) {
    for (const PdnToken& token : remark) body.Add(TextOf(token));
  }
}

// Writes a game's moves with the file's remarks and then Spar's.
class PdnAnnotator {
 public:
  PdnAnnotator(const Record& record, const PdnGame& pdn)
      : position_(static_cast<const Position&>(*record.start)),
        algebraic_(IsAlgebraic(pdn)),
        turned_(IsTurned(pdn, *record.game)),
        number_(pdn.moves.empty() ? 1 : pdn.moves[0].number) {}

  void Add(Move move, Passage passage, const Annotation& note,
           WrappedText& body) {
    position_.PlayOn();
    RemoveAnnotation(passage);
    auto& remarks = passage.remarks;
    const bool marks =
        !note.mark.empty() && std::ranges::none_of(remarks, JudgesMove);
    const bool offers = note.better && !HasVariation(passage, *note.better);
    const bool first = FirstIsToMove(position_);
    const std::string label = MoveLabel(number_, position_);
    std::string mark = marks ? note.mark : "";
    if (!remarks.empty() && IsStrength(remarks[0][0].written)) {
      mark = remarks[0][0].written;
      remarks.erase(remarks.begin());
    }
    body.Add(
        absl::StrCat(first || interrupted_ ? label : "", passage.move, mark));
    AddRemarks(passage, body);
    const bool comments = marks || offers || !note.comment.empty();
    if (comments)
      body.AddComment(absl::StrCat(kSignature, marks ? " " + mark : "", "] "),
                      note.comment);
    if (offers) body.Add(absl::StrCat("(", label, Format(*note.better), ")"));
    interrupted_ = comments || !remarks.empty();
    if (!first) ++number_;
    position_.Play(move);
  }

 private:
  bool HasVariation(const Passage& passage, Move move) const {
    return std::ranges::any_of(passage.remarks, [&](const auto& remark) {
      const auto first = std::ranges::find(remark, kMove, &PdnToken::kind);
      if (first == remark.end()) return false;
      const absl::StatusOr<Move> read =
          position_.ParseMove(turned_ ? TurnMove(first->text) : first->text);
      return read.ok() && *read == move;
    });
  }

  // In the file's own notation.
  std::string Format(Move move) const {
    std::string numbers = position_.FormatMove(move);
    if (!algebraic_) return numbers;
    const Rules& rules = position_.rules();
    const std::string text = absl::StrJoin(
        absl::StrSplit(numbers, absl::ByAnyChar("-x")),
        absl::StrContains(numbers, 'x') ? "x" : "-",
        [&](std::string* out, std::string_view number) {
          const Square square = ParseSquare(rules, number).value();
          *out += static_cast<char>('a' + ColumnOf(square));
          absl::StrAppend(out, rules.size - RowOf(square));
        });
    return turned_ ? TurnMove(text) : text;
  }

  Position position_;
  bool algebraic_;
  bool turned_;
  int number_;
  bool interrupted_ = true;  // So that even the second side's move is numbered.
};

// The file's own, and what they leave unsaid or `record` overrules.
std::vector<Tag> AnnotatedTags(const Record& record, const PdnGame& pdn) {
  const auto& start = static_cast<const Position&>(*record.start);
  std::vector<Tag> tags = record.tags;
  const auto erase = [&](std::string_view name) {
    std::erase_if(tags, [name](const Tag& tag) {
      return absl::EqualsIgnoreCase(tag.name, name);
    });
  };
  if (pdn.Value("Result") != record.result) {
    erase("Result");
    tags.push_back({"Result", record.result});
  }
  if (pdn.Find("Annotator") == nullptr) {
    erase("Annotator");
    tags.push_back({"Annotator", "Spar"});
  }
  const absl::StatusOr<const Rules*> stated = RulesOfGameType(pdn);
  if (!stated.ok() || *stated != &start.rules()) {
    erase("GameType");
    if (!stated.ok() || *stated != nullptr || start.rules().losing)
      erase("Variant");
    for (Tag& tag : GameTypeTags(start.rules(), IsAlgebraic(pdn)))
      tags.push_back(std::move(tag));
  }
  if (pdn.Find("FEN") == nullptr) AddStartTag(start, tags);
  return tags;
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
  for (Tag& tag : GameTypeTags(rules, /*algebraic=*/false))
    tags.push_back(std::move(tag));
  AddStartTag(start, tags);
  return FormatHeader(tags) + FormatBody(start, transcript.moves, last_words);
}

absl::StatusOr<std::string> FormatAnnotatedPdn(
    const Record& record, std::span<const Annotation> annotations) {
  SPAR_ASSIGN_OR_RETURN(const PdnGame pdn,
                        PdnParser("PDN", record.source).Next());
  std::vector<Passage> passages = SplitIntoPassages(record.source);
  std::string preface;
  for (const std::vector<PdnToken>& remark : passages[0].remarks)
    absl::StrAppend(&preface, TextOf(remark.front()), "\n");
  WrappedText body;
  AddRemarks(passages[1], body);
  PdnAnnotator annotator(record, pdn);
  for (size_t i = 0; i < record.moves.size(); ++i) {
    annotator.Add(record.moves[i], std::move(passages[i + 2]),
                  i < annotations.size() ? annotations[i] : Annotation(), body);
  }
  return preface + FormatHeader(AnnotatedTags(record, pdn)) + body.EndGame();
}

}  // namespace spar::draughts
