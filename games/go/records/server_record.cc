#include "games/go/records/server_record.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "games/excerpt.h"
#include "games/formats/sgf.h"
#include "games/formats/text.h"
#include "games/go/records/sgf.h"
#include "games/go/records/sgf_reader.h"
#include "games/go/rules.h"

namespace spar::go {
namespace {

// How far a format's mark is looked for.
constexpr size_t kServerHeadBytes = 4096;

// The part of a text that follows `index` separators, without space around it.
std::string_view FieldAt(std::string_view text, int index,
                         char separator = ',') {
  for (const std::string_view field : absl::StrSplit(text, separator)) {
    if (index-- == 0) return absl::StripAsciiWhitespace(field);
  }
  return "";
}

// What is between the first `before` and the next of `ends`; or "".
std::string_view TextAfter(std::string_view text, std::string_view before,
                           std::string_view ends) {
  const size_t at = text.find(before);
  if (at == std::string_view::npos) return "";
  text.remove_prefix(at + before.size());
  return absl::StripAsciiWhitespace(text.substr(0, text.find_first_of(ends)));
}

absl::StatusOr<int> ReadWhole(std::string_view what, std::string_view text) {
  int number = 0;
  if (absl::SimpleAtoi(text, &number)) return number;
  return BadInput("cannot read ", what, " '", Excerpt(text), "'");
}

absl::StatusOr<float> ReadServerKomi(std::string_view text) {
  float komi = 0;
  if (text.empty() || absl::SimpleAtof(text, &komi)) return komi;
  return BadInput("cannot read the komi '", Excerpt(text), "'");
}

// A date that begins with a year, a month and a day, as SGF writes it; or "".
std::string SgfDate(std::string_view text) {
  std::array<int, 3> parts = {};
  for (size_t i = 0; i < parts.size(); ++i) {
    text.remove_prefix(std::min(text.find_first_of("0123456789"), text.size()));
    const std::string_view digits = text.substr(
        0,
        std::min<size_t>(text.find_first_not_of("0123456789"), i == 0 ? 4 : 2));
    if (!absl::SimpleAtoi(digits, &parts[i])) return "";
    text.remove_prefix(digits.size());
  }
  return absl::StrFormat("%04d-%02d-%02d", parts[0], parts[1], parts[2]);
}

// Takes a file's lines in turn, and grows the SGF tree that says the same.
class Transcriber {
 public:
  explicit Transcriber(std::string_view text) : rest_(text) {
    game_.number = game_.line = 1;
    game_.nodes.emplace_back().properties = {
        {"FF", {"4"}}, {"GM", {"1"}}, {"CA", {"UTF-8"}}, {"SZ", {"19"}}};
  }

  // The next line without space around it, or nothing at the end.
  std::optional<std::string_view> NextLine() {
    if (rest_.empty()) return std::nullopt;
    ++line_;
    const std::string_view line = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    return absl::StripAsciiWhitespace(line);
  }
  std::string_view rest() const { return rest_; }
  int line() const { return std::max(line_, 1); }
  int size() const { return rules_.size; }
  int moves() const { return static_cast<int>(game_.nodes.size()) - 1; }
  SgfGame Take() { return std::move(game_); }

  // An empty value is left out.
  void Set(std::string_view name, std::string_view value) {
    if (!value.empty()) game_.nodes.front().Set(name, value);
  }

  void SetPlayer(Colour colour, std::string_view name, std::string_view rank) {
    Set(colour == Colour::kBlack ? "PB" : "PW",
        absl::StripAsciiWhitespace(name));
    Set(colour == Colour::kBlack ? "BR" : "WR", rank);
  }

  absl::Status SetSize(std::string_view text) {
    SPAR_ASSIGN_OR_RETURN(rules_.size, ReadWhole("the board's size", text));
    if (size() < kMinSize || size() > kMaxSize)
      return BadInput("the board has ", size(), " lines, but must have ",
                      kMinSize, " to ", kMaxSize);
    Set("SZ", absl::StrCat(size()));
    return absl::OkStatus();
  }

  // Tygem and WBaduk put the stones on GTP's points, the third at the top left.
  absl::Status PlaceHandicap(int stones) {
    if (stones == 0 || stones == 1) return absl::OkStatus();
    if (stones < 0 || stones > MaxHandicap(size(), Placement::kFixed))
      return BadInput("a handicap of ", stones, " has no fixed points on ",
                      size(), " lines");
    rules_.handicap = stones;
    Set("HA", absl::StrCat(stones));
    for (const Move point : HandicapPoints(rules_))
      SPAR_RETURN_IF_ERROR(SetUp(Colour::kBlack, point));
    return absl::OkStatus();
  }

  // Both count from 0 at the top left.
  absl::StatusOr<Move> Point(int column, int row,
                             std::string_view written) const {
    if (std::min(column, row) >= 0 && std::max(column, row) < size())
      return (row * size()) + column;
    return BadInput("'", Excerpt(written), "' is off a board of ", size(),
                    " lines");
  }

  absl::Status SetUp(Colour colour, Move point) {
    if (moves() > 0) return BadInput("stones are set up after the first move");
    if (++set_up_ > rules_.points())
      return BadInput("more stones are set up than there are points");
    const std::string name = colour == Colour::kBlack ? "AB" : "AW";
    std::vector<SgfProperty>& root = game_.nodes.front().properties;
    auto stones = std::ranges::find(root, name, &SgfProperty::name);
    if (stones == root.end()) stones = root.insert(stones, {name, {}, line_});
    stones->values.push_back(FormatSgfPoint(rules_, point));
    mover_ = Colour::kWhite;
    return absl::OkStatus();
  }

  // A number that does not rise begins a variation or another game, which must
  // not pass for more of this one.
  absl::Status CheckNumber(int number) {
    if (number > std::exchange(last_number_, number)) return absl::OkStatus();
    return BadInput(
        "the moves' numbers go back, but a file holds one line of play");
  }

  // `promised` is the header's number of moves, if it has one.
  absl::Status CheckLength(std::string_view promised) const {
    int length = 0;
    if (!absl::SimpleAtoi(promised, &length) || length <= moves() + set_up_)
      return absl::OkStatus();
    return BadInput("the file is cut short, at ", moves(), " of its ", length,
                    " moves");
  }

  absl::Status Play(Colour colour, Move move) {
    if (moves() == kMaxRecordMoves)
      return BadInput("it is over the limit of ", kMaxRecordMoves, " moves");
    game_.AddChild(moves()).properties = {{colour == Colour::kBlack ? "B" : "W",
                                           {FormatSgfPoint(rules_, move)},
                                           line_}};
    mover_ = Opponent(colour);
    return absl::OkStatus();
  }
  absl::Status Pass(Colour colour) { return Play(colour, rules_.pass()); }
  Colour mover() const { return mover_; }

  // On the position after so many moves, if the game has them.
  void Comment(int move, std::string_view text) {
    text = absl::StripAsciiWhitespace(text);
    if (move >= 0 && move <= moves() && !text.empty())
      game_.nodes[move].Set("C", text);
  }

 private:
  std::string_view rest_;
  int line_ = 0;
  SgfGame game_;
  Rules rules_ = {.size = kMaxSize};
  Colour mover_ = Colour::kBlack;
  int set_up_ = 0;
  int last_number_ = -1;
};

// GIB: a header of "\[NAME=value\]" between \HS and \HE, and then a command on
// each line between \GS and \GE. Any commentary comes after that.

std::string_view GibValue(std::string_view header, std::string_view name) {
  const std::string_view line =
      TextAfter(header, absl::StrCat("\\[", name, "="), "\n");
  return line.substr(0, line.find("\\]"));
}

// Clients differ on which of three places has it.
std::string_view GibNumber(std::string_view header, std::string_view name,
                           std::string_view letter) {
  for (const std::string_view number :
       {TextAfter(GibValue(header, "GAMEINFOMAIN"), absl::StrCat(name, ":"),
                  ","),
        GibValue(header, absl::StrCat("GAME", name)),
        TextAfter(GibValue(header, "GAMETAG"), absl::StrCat(",", letter),
                  ",")}) {
    if (!number.empty()) return number;
  }
  return "";
}

std::string GibResult(std::string_view header) {
  const std::string_view code = GibNumber(header, "GRLT", "W");
  if (code == "3" || code == "4") return code == "3" ? "B+R" : "W+R";
  if (code == "7" || code == "8") return code == "7" ? "B+T" : "W+T";
  int tenths = 0;
  if ((code == "0" || code == "1") &&
      absl::SimpleAtoi(GibNumber(header, "ZIPSU", "Z"), &tenths))
    return absl::StrCat(code == "0" ? "B+" : "W+", tenths / 10.0);
  return std::string(GibValue(header, "GAMERESULT"));
}

absl::Status ReadGibHeader(std::string_view header, Transcriber& out) {
  SPAR_ASSIGN_OR_RETURN(const float tenths,
                        ReadServerKomi(GibNumber(header, "GONGJE", "G")));
  // The points that White gives Black.
  SPAR_ASSIGN_OR_RETURN(const float reverse,
                        ReadServerKomi(GibNumber(header, "DUM", "D")));
  out.Set("KM", absl::StrCat((tenths / 10) - reverse));
  const std::string_view size =
      TextAfter(GibValue(header, "GAMEINFOMAIN"), "LINE:", ",");
  if (!size.empty()) SPAR_RETURN_IF_ERROR(out.SetSize(size));
  out.Set("RU", "Japanese");
  for (const auto& [colour, name, account] :
       {std::tuple{Colour::kBlack, "GAMEBLACKNAME", "BUSERINFO"},
        {Colour::kWhite, "GAMEWHITENAME", "WUSERINFO"}}) {
    std::string_view player = GibValue(header, name);
    if (player.empty())
      player = TextAfter(GibValue(header, account), "NICK:", ",");
    const size_t rank = player.ends_with(')')
                            ? std::min(player.rfind('('), player.size())
                            : player.size();
    out.SetPlayer(colour, player.substr(0, rank),
                  TextAfter(player.substr(rank), "(", ")"));
  }
  out.Set("RE", GibResult(header));
  out.Set("GN", GibValue(header, "GAMENAME"));
  out.Set("PC", GibValue(header, "GAMEPLACE"));
  out.Set("DT", SgfDate(GibValue(header, "GAMEDATE")));
  out.Set("GC", GibValue(header, "GAMECOMMENT"));
  return absl::OkStatus();
}

// "INI 0 1 handicap", "STO 0 number colour column row", and "SKI" for a pass.
absl::Status ReadGibCommand(std::string_view line, Transcriber& out) {
  std::array<int, 5> numbers = {};
  size_t count = 0;
  for (const std::string_view word :
       absl::StrSplit(absl::ClippedSubstr(line, 3), absl::ByAnyChar(" \t"),
                      absl::SkipEmpty())) {
    if (count == numbers.size() || !absl::SimpleAtoi(word, &numbers[count]))
      break;
    ++count;
  }
  if (line.starts_with("SKI")) return out.Pass(out.mover());
  if (line.starts_with("INI")) {
    if (count >= 3) return out.PlaceHandicap(numbers[2]);
    return BadInput("cannot read the handicap in '", Excerpt(line), "'");
  }
  if (!line.starts_with("STO")) return absl::OkStatus();
  const auto [branch, number, colour, column, row] = numbers;
  if (count < numbers.size() || (colour != 1 && colour != 2))
    return BadInput("cannot read the move '", Excerpt(line), "'");
  SPAR_RETURN_IF_ERROR(out.CheckNumber(number));
  SPAR_ASSIGN_OR_RETURN(const Move point, out.Point(column, row, line));
  return out.Play(colour == 1 ? Colour::kBlack : Colour::kWhite, point);
}

absl::Status ReadGib(Transcriber& out) {
  const size_t body = out.rest().find("\n\\GS");
  if (body == std::string_view::npos)
    return BadInput("no \\GS begins the moves");
  SPAR_RETURN_IF_ERROR(ReadGibHeader(out.rest().substr(0, body), out));
  bool in_body = false;
  bool ended = false;
  while (const auto line = out.NextLine()) {
    if (in_body && line->starts_with("\\HS"))
      return BadInput("a file holds one game, but here is a second");
    in_body |= line->starts_with("\\GS");
    ended |= line->starts_with("\\GE");
    if (in_body && !ended) SPAR_RETURN_IF_ERROR(ReadGibCommand(*line, out));
  }
  return ended ? absl::OkStatus()
               : BadInput("the file is cut short: no \\GE ends the moves");
}

// NGF: a header whose lines are known by their order, and then the moves.

// Which line of the header has what.
struct NgfLayout {
  size_t size, white, black, handicap, komi, date, result;
};
constexpr size_t kNgfHeaderLines = 12;
constexpr NgfLayout kNgfLayout = {1, 2, 3, 5, 7, 8, 10};
// In older files each line begins with "GI", and there is no result.
constexpr NgfLayout kOldNgfLayout = {6, 1, 2, 7, 9, 5, 11};

// English, such as "White wins by resign!", becomes SGF. Any other is kept.
std::string NgfResult(std::string_view written) {
  const std::string text = absl::AsciiStrToLower(written);
  const auto says = [&](std::string_view words) {
    return absl::StrContains(text, words);
  };
  const bool black = says("black win") || says("white lose");
  if (!black && !says("white win") && !says("black lose"))
    return std::string(written);
  const std::string winner = black ? "B+" : "W+";
  if (says("resign")) return winner + "R";
  if (says("time")) return winner + "T";
  const std::string margin =
      text.substr(std::min(text.find_first_of("0123456789"), text.size()));
  return winner +
         margin.substr(
             0, margin.find_last_of("0123456789",
                                    margin.find_first_not_of("0123456789.")) +
                    1);
}

// Gives what it says of the number of moves.
absl::StatusOr<std::string_view> ReadNgfHeader(Transcriber& out) {
  const bool old =
      out.rest().starts_with("GI") &&
      absl::StrContains(out.rest().substr(0, kServerHeadBytes), "\nGI");
  const NgfLayout& at = old ? kOldNgfLayout : kNgfLayout;
  std::array<std::string_view, kNgfHeaderLines> lines;
  size_t count = 0;
  for (; count < lines.size() && !out.rest().empty() &&
         !out.rest().starts_with("PMAB");
       ++count)
    lines[count] =
        absl::StripPrefix(out.NextLine().value_or(""), old ? "GI" : "");
  if (count <= at.komi)
    return BadInput("the header is cut short, at ", count, " lines");
  SPAR_RETURN_IF_ERROR(out.SetSize(lines[at.size]));
  SPAR_ASSIGN_OR_RETURN(const int handicap,
                        ReadWhole("the handicap", lines[at.handicap]));
  SPAR_ASSIGN_OR_RETURN(float komi, ReadServerKomi(lines[at.komi]));
  // An even game's half point goes without saying.
  if (handicap == 0 && !absl::StrContains(lines[at.komi], '.'))
    komi += komi < 0 ? -0.5F : 0.5F;
  out.Set("KM", absl::StrCat(komi));
  out.Set("RU", "Japanese");
  for (const auto& [colour, player] :
       {std::pair{Colour::kBlack, lines[at.black]},
        {Colour::kWhite, lines[at.white]}}) {
    const size_t gap = std::min(player.find_last_of(" \t"), player.size());
    out.SetPlayer(colour, player.substr(0, gap),
                  absl::ClippedSubstr(player, gap + 1));
  }
  out.Set("RE", NgfResult(lines[at.result]));
  out.Set("GN", lines[0]);
  out.Set("DT", SgfDate(lines[at.date]));
  SPAR_RETURN_IF_ERROR(out.PlaceHandicap(handicap));
  return old ? "" : lines.back();
}

// A move is "PM", its number in two letters, its colour, and its column and row
// from B. A pass is at AA.
absl::Status ReadNgf(Transcriber& out) {
  SPAR_ASSIGN_OR_RETURN(const std::string_view length, ReadNgfHeader(out));
  while (const auto text = out.NextLine()) {
    const std::string line = absl::AsciiStrToUpper(*text);
    if (!line.starts_with("PM")) continue;
    if (line.size() < 7 || (line[4] != 'B' && line[4] != 'W'))
      return BadInput("cannot read the move '", Excerpt(*text), "'");
    SPAR_RETURN_IF_ERROR(
        out.CheckNumber((26 * (line[2] - 'A')) + line[3] - 'A'));
    const Colour colour = line[4] == 'B' ? Colour::kBlack : Colour::kWhite;
    if (line.substr(5, 2) == "AA") {
      SPAR_RETURN_IF_ERROR(out.Pass(colour));
      continue;
    }
    SPAR_ASSIGN_OR_RETURN(const Move point,
                          out.Point(line[5] - 'B', line[6] - 'B', *text));
    SPAR_RETURN_IF_ERROR(out.Play(colour, point));
  }
  return out.CheckLength(length);
}

// UGF: sections under headings such as [Header], whose lines are "Name=value".

std::string_view UgfValue(std::string_view header, std::string_view name) {
  return TextAfter(header, absl::StrCat("\n", name, "="), "\n");
}

std::string UgfResult(std::string_view written) {
  const std::string_view winner = FieldAt(written, 0);
  if (winner == "D") return "0";
  if (winner.starts_with('N')) return "Void";
  if (winner != "B" && winner != "W") return "";
  const std::string_view how = FieldAt(written, 1);
  if (float margin = 0; absl::SimpleAtof(how, &margin))
    return absl::StrCat(winner, "+", margin);
  if (how.starts_with('C')) return absl::StrCat(winner, "+R");
  return absl::StrCat(winner, "+", how.starts_with('F') ? "F" : how);
}

absl::Status ReadUgfHeader(std::string_view header, Transcriber& out) {
  const auto value = [header](std::string_view name) {
    return UgfValue(header, name);
  };
  if (!value("Size").empty()) SPAR_RETURN_IF_ERROR(out.SetSize(value("Size")));
  SPAR_ASSIGN_OR_RETURN(const float komi,
                        ReadServerKomi(FieldAt(value("Hdcp"), 1)));
  out.Set("KM", absl::StrCat(komi));
  std::string_view rules = value("Rule");
  if (rules.empty() || rules == "JPN") rules = "Japanese";
  out.Set("RU", rules.starts_with("CH") ? "Chinese" : rules);
  if (const std::string_view text = FieldAt(value("Hdcp"), 0); !text.empty()) {
    SPAR_ASSIGN_OR_RETURN(const int handicap, ReadWhole("the handicap", text));
    if (handicap >= 2) out.Set("HA", text);
  }
  for (const auto& [colour, name, old_name] :
       {std::tuple{Colour::kBlack, "PlayerB", "BMemb1"},
        {Colour::kWhite, "PlayerW", "WMemb1"}}) {
    const std::string_view player =
        value(value(name).empty() ? old_name : name);
    out.SetPlayer(colour, FieldAt(player, 0), FieldAt(player, 1));
  }
  out.Set("RE", UgfResult(value("Winner")));
  out.Set("EV",
          value("Title").substr(0, value("Title").find_last_not_of(',') + 1));
  out.Set("PC", value("Place"));
  out.Set("DT", SgfDate(value("Date")));
  out.Set("CP", value("Copyright"));
  out.Set("GC", value("Comment"));
  return absl::OkStatus();
}

// As in "QD,B1,7,0": the column and row from A, the player, the move's number
// or 0 for a stone that is set up, and the time. A pass is in column Y or Z.
absl::Status ReadUgfMove(std::string_view line, bool rows_go_up,
                         Transcriber& out) {
  const std::string_view place = FieldAt(line, 0);
  const std::string_view player = FieldAt(line, 1);
  if (player == "MK") return absl::OkStatus();  // A marker, and no move.
  int number = 0;
  if (place.size() != 2 || player.find_first_of("BW") != 0 ||
      !absl::SimpleAtoi(FieldAt(line, 2), &number))
    return BadInput("cannot read the move '", Excerpt(line), "'");
  const Colour colour = player[0] == 'B' ? Colour::kBlack : Colour::kWhite;
  if (number != 0) SPAR_RETURN_IF_ERROR(out.CheckNumber(number));
  if (place[0] == 'Y' || place[0] == 'Z') return out.Pass(colour);
  const int row = place[1] - 'A';
  SPAR_ASSIGN_OR_RETURN(
      const Move point,
      out.Point(place[0] - 'A', rows_go_up ? out.size() - 1 - row : row, line));
  return number == 0 ? out.SetUp(colour, point) : out.Play(colour, point);
}

// ".Text,N" heads the comment on move N, and ".Comment,N" that on the move
// before. It runs to the next line that begins with "." or is a heading.
void ReadUgfComment(std::string_view heading, Transcriber& out) {
  const std::string_view kind = FieldAt(heading, 0);
  int number = 0;
  if ((kind != ".Text" && kind != ".Comment") ||
      !absl::SimpleAtoi(FieldAt(heading, 1), &number) || number < 0)
    return;
  std::string text;
  while (!out.rest().empty() && !out.rest().starts_with('[') &&
         (!out.rest().starts_with('.') || out.rest().starts_with(".#"))) {
    const std::string_view line = out.NextLine().value_or("");
    if (!line.starts_with(".#")) absl::StrAppend(&text, line, "\n");
  }
  out.Comment(kind == ".Text" ? number : number - 1, text);
}

absl::Status ReadUgf(Transcriber& out) {
  const size_t data = out.rest().find("\n[Data]");
  if (data == std::string_view::npos)
    return BadInput("no [Data] begins the moves");
  const std::string_view header = out.rest().substr(0, data);
  SPAR_RETURN_IF_ERROR(ReadUgfHeader(header, out));
  const bool rows_go_up = UgfValue(header, "CoordinateType") == "IGS";
  std::string_view section;
  int games = 0;
  while (const auto line = out.NextLine()) {
    if (line->starts_with('[')) {
      section = *line;
      if (section.starts_with("[Data]") && ++games > 1)
        return BadInput("a file holds one game, but here is a second");
    } else if (line->starts_with('.')) {
      if (!section.starts_with("[Data]")) ReadUgfComment(*line, out);
    } else if (section.starts_with("[Data]") && !line->empty()) {
      SPAR_RETURN_IF_ERROR(ReadUgfMove(*line, rows_go_up, out));
    }
  }
  return out.CheckLength(UgfValue(header, "Moves"));
}

struct ServerFormat {
  std::string_view name;
  std::string_view mark;  // With which one of its first lines begins.
  std::array<std::string_view, 2> extensions;
  absl::Status (*read)(Transcriber&);
};

constexpr auto kServerFormats = std::to_array<ServerFormat>({
    {"Tygem's GIB", "\\HS", {".gib"}, ReadGib},
    {"WBaduk's NGF", "PMAB", {".ngf"}, ReadNgf},
    {"Pandanet's UGF", "[Header]", {".ugf", ".ugi"}, ReadUgf},
});

std::pair<Fit, const ServerFormat*> ServerFormatOf(const RecordFile& file) {
  for (const std::string_view line :
       absl::StrSplit(file.text.substr(0, kServerHeadBytes), '\n')) {
    for (const ServerFormat& format : kServerFormats) {
      if (line.starts_with(format.mark)) return {Fit::kByMark, &format};
    }
  }
  for (const ServerFormat& format : kServerFormats) {
    if (!file.extension.empty() &&
        std::ranges::count(format.extensions, file.extension) > 0)
      return {Fit::kByExtension, &format};
  }
  return {Fit::kNone, nullptr};
}

absl::Status ReadServerRecord(const RecordFile& file, RecordSink sink) {
  const ServerFormat& format = *ServerFormatOf(file).second;
  const bool chinese = GibValue(file.text, "GIBOKIND") == "China";
  const std::string text =
      file.decoded
          ? ToUtf8(file.text, "UTF-8")
          : ToUtf8(file.text, chinese ? "GB2312" : UgfValue(file.text, "Lang"));
  Transcriber out(text);
  if (const absl::Status status = format.read(out); !status.ok()) {
    return sink(RecordError(
        file.name, out.line(), 1, 0,
        absl::StrCat(status.message(), " (read as ", format.name, ")")));
  }
  SgfGame game = out.Take();
  const std::string sgf = FormatSgfTree(game);
  game.text = sgf;
  return sink(ReadSgf(file.name, game, file.options));
}

}  // namespace

RecordReader ServerRecordReader() {
  return {[](const RecordFile& file) { return ServerFormatOf(file).first; },
          ReadServerRecord};
}

}  // namespace spar::go
