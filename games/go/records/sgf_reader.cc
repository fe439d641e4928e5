#include "games/go/records/sgf_reader.h"

#include <algorithm>
#include <any>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "games/go/go.h"
#include "games/go/position.h"
#include "games/go/records/sgf_rules.h"

namespace spar::go {
namespace {

// The main line is first read as stones and moves, with no rule applied.

// What a list of points says of one point.
enum class PointMark : uint8_t { kNone, kEmpty, kBlack, kWhite };

struct SgfMove {
  Colour colour;
  Move point;  // Or the pass.
  int number;  // From 1.
  int line;
};

// A set-up, and the moves up to the next.
struct SgfStretch {
  int line = 0;
  std::vector<PointMark> edits;  // For each point.
  std::optional<Colour> turn;
  std::vector<SgfMove> moves;
};

struct SgfMainLine {
  std::vector<SgfStretch> stretches;  // At least one.
  // For each point, whose TB or TW names it after the last move.
  std::vector<PointMark> territory;
};

// In lower case and without space, as mailers break lines anywhere.
std::string Squeezed(std::string_view value) {
  std::string text = absl::AsciiStrToLower(SgfText(value));
  std::erase_if(text, absl::ascii_isspace);
  return text;
}

bool IsNoPoint(std::string_view text) {
  return text.empty() || text == "tt" || text == "pass";
}

std::optional<int> SgfPoint(int size, std::string_view text) {
  const auto fits = [&](char letter) {
    return letter >= 'a' && letter < 'a' + size;
  };
  if (text.size() != 2 || !std::ranges::all_of(text, fits)) return std::nullopt;
  return ((text[1] - 'a') * size) + (text[0] - 'a');
}

absl::Status OffBoard(int size, std::string_view name, std::string_view value) {
  return BadInput(UnreadableSgf(name, value).message(),
                  ": it is no point of a board of ", size, " lines");
}

// Each value is a point, or two corners of a rectangle: "aa:cb".
absl::Status MarkPoints(int size, const SgfProperty& property, PointMark mark,
                        std::vector<PointMark>& marks) {
  for (const std::string& value : property.values) {
    const std::string text = Squeezed(value);
    if (IsNoPoint(text)) continue;
    const std::pair<std::string_view, std::string_view> corners =
        absl::StrSplit(text, absl::MaxSplits(':', 1));
    const std::optional<int> a = SgfPoint(size, corners.first);
    const std::optional<int> b =
        corners.second.empty() ? a : SgfPoint(size, corners.second);
    if (!a || !b) return OffBoard(size, property.name, value);
    const auto [left, right] = std::minmax({*a % size, *b % size});
    const auto [top, bottom] = std::minmax({*a / size, *b / size});
    for (int row = top; row <= bottom; ++row)
      std::fill_n(&marks[(row * size) + left], right - left + 1, mark);
  }
  return absl::OkStatus();
}

class MainLineReader {
 public:
  MainLineReader(const Rules& rules, int line) : rules_(rules) {
    BeginStretch(line);
    result_.territory.resize(rules.points());
  }

  int moves() const { return moves_; }
  SgfMainLine Take() { return std::move(result_); }

  absl::Status ReadSetUp(const SgfProperty& property) {
    const std::string& name = property.name;
    if (name != "AB" && name != "AW" && name != "AE") return absl::OkStatus();
    if (!stretch().moves.empty()) BeginStretch(property.line);
    const PointMark mark = name == "AE" ? PointMark::kEmpty : MarkOf(name);
    return MarkPoints(rules_.size, property, mark, stretch().edits);
  }

  // Between moves it says nothing that the next move does not. FF[1] numbers
  // the colours.
  void ReadTurn(const SgfProperty& property) {
    if (!stretch().moves.empty()) return;
    const std::string text = Squeezed(property.values.front());
    if (text.starts_with('b') || text == "1") stretch().turn = Colour::kBlack;
    if (text.starts_with('w') || text == "2") stretch().turn = Colour::kWhite;
  }

  absl::Status ReadMove(const SgfProperty& property) {
    if (property.name != "B" && property.name != "W") return absl::OkStatus();
    if (++moves_ > kMaxRecordMoves)
      return BadInput("it is over the limit of ", kMaxRecordMoves, " moves");
    const std::string value = absl::StrJoin(property.values, "][");
    const std::string text = Squeezed(value);
    const std::optional<int> point = SgfPoint(rules_.size, text);
    if (!point && !IsNoPoint(text))
      return OffBoard(rules_.size, property.name, value);
    stretch().moves.push_back(
        {.colour = property.name == "B" ? Colour::kBlack : Colour::kWhite,
         .point = point ? static_cast<Move>(*point) : rules_.pass(),
         .number = moves_,
         .line = property.line});
    if (point) std::ranges::fill(result_.territory, PointMark::kNone);
    return absl::OkStatus();
  }

  // It is only markup, and a slip in it does not spoil the game.
  void ReadTerritory(const SgfProperty& property) {
    if (property.name != "TB" && property.name != "TW") return;
    MarkPoints(rules_.size, property, MarkOf(property.name), result_.territory)
        .IgnoreError();
  }

 private:
  static PointMark MarkOf(std::string_view name) {
    return name.ends_with('B') ? PointMark::kBlack : PointMark::kWhite;
  }

  SgfStretch& stretch() { return result_.stretches.back(); }

  void BeginStretch(int line) {
    result_.stretches.emplace_back().line = line;
    stretch().edits.resize(rules_.points());
  }

  const Rules& rules_;
  SgfMainLine result_;
  int moves_ = 0;
};

// Only the size of `rules` matters.
absl::StatusOr<SgfMainLine> ReadMainLine(std::string_view file,
                                         const SgfGame& game,
                                         const Rules& rules) {
  MainLineReader reader(rules, game.line);
  for (const SgfNode& node : game.main_line()) {
    // A node's set-up comes before its move, whatever their order.
    for (const SgfProperty& property : node.properties) {
      if (const absl::Status status = reader.ReadSetUp(property); !status.ok())
        return RecordError(file, property.line, game.number, 0,
                           status.message());
    }
    if (const SgfProperty* turn = node.Find("PL")) reader.ReadTurn(*turn);
    for (const SgfProperty& property : node.properties) {
      if (const absl::Status status = reader.ReadMove(property); !status.ok())
        return RecordError(file, property.line, game.number, reader.moves(),
                           status.message());
    }
    for (const SgfProperty& property : node.properties)
      reader.ReadTerritory(property);
  }
  return reader.Take();
}

// Black's stones before White's first turn.
int StonesGiven(int declared, const SgfStretch& first, const Rules& rules) {
  // In a position from later in the game, only HA can tell.
  if (std::ranges::count(first.edits, PointMark::kWhite) > 0)
    return std::min(declared, MaxHandicap(rules.size, Placement::kFree));
  const int set_up =
      static_cast<int>(std::ranges::count(first.edits, PointMark::kBlack));
  int stones = set_up;
  std::span<const SgfMove> moves = first.moves;
  for (; !moves.empty(); moves = moves.subspan(1)) {
    const bool pass = moves.front().point == rules.pass();
    if (moves.front().colour == Colour::kBlack) {
      stones += pass ? 0 : 1;
    } else if (!pass || stones >= declared) {
      break;  // Some servers have White pass while the handicap is placed.
    }
  }
  // A row of Black's stones and then a row of White's is a position.
  const auto is_white_stone = [&](const SgfMove& move) {
    return move.colour == Colour::kWhite && move.point != rules.pass();
  };
  if (declared < 2 && moves.size() >= 2 &&
      std::ranges::all_of(moves.first(2), is_white_stone))
    return set_up;
  return std::max(stones, rules.handicap);
}

// Adds the points to the komi of `rules`. `declared` is the file's HA.
absl::StatusOr<HandicapAward> AwardHandicap(std::optional<HandicapBonus> bonus,
                                            int declared,
                                            const SgfStretch& first,
                                            Rules& rules) {
  const int points = BonusPoints(bonus.value_or(HandicapBonus::kNone),
                                 StonesGiven(declared, first, rules));
  rules.komi += static_cast<float>(points);
  if (rules.komi <= kMaxKomi) return HandicapAward{bonus, points};
  return BadInput("KM and White's ", points,
                  " points for the handicap come to more than ", kMaxKomi);
}

PointMark MarkAt(const Position& position, Move point) {
  const std::optional<Colour> stone = position.StoneAt(point);
  if (!stone) return PointMark::kEmpty;
  return stone == Colour::kBlack ? PointMark::kBlack : PointMark::kWhite;
}

// The stretch's edits, made on the board `before`, or on an empty one if null.
SetUp EditedBoard(const SgfStretch& stretch, const Position* before) {
  SetUp set_up;
  for (Move point = 0; point < stretch.edits.size(); ++point) {
    PointMark mark = stretch.edits[point];
    if (mark == PointMark::kNone && before != nullptr)
      mark = MarkAt(*before, point);
    if (mark == PointMark::kBlack) set_up.black.push_back(point);
    if (mark == PointMark::kWhite) set_up.white.push_back(point);
  }
  if (before != nullptr) set_up.mover = before->mover();
  set_up.mover = stretch.moves.empty() ? stretch.turn.value_or(set_up.mover)
                                       : stretch.moves.front().colour;
  return set_up;
}

bool ChangesBoard(const SgfStretch& stretch, const Position& position) {
  for (Move point = 0; point < stretch.edits.size(); ++point) {
    const PointMark mark = stretch.edits[point];
    if (mark != PointMark::kNone && mark != MarkAt(position, point))
      return true;
  }
  return false;
}

Placement PlacementOf(const std::vector<Move>& stones, Rules rules) {
  for (const Placement placement : {Placement::kFixed, Placement::kBook}) {
    rules.placement = placement;
    if (rules.handicap <= MaxHandicap(rules.size, placement) &&
        std::ranges::is_permutation(stones, HandicapPoints(rules)))
      return placement;
  }
  return Placement::kFree;
}

// A handicap's stones are set up, or are Black's first moves, or else are left
// to HA alone. Any other HA is taken for a remark.
absl::Status FindHandicap(int declared, SgfStretch& first, Rules& rules) {
  if (declared >= 2 && !first.turn) first.turn = Colour::kWhite;
  const SetUp set_up = EditedBoard(first, nullptr);
  const bool handicapped = declared >= 2 && set_up.mover == Colour::kWhite;
  if (!set_up.white.empty()) return absl::OkStatus();
  if (!set_up.black.empty()) {
    if (handicapped && std::ssize(set_up.black) == declared) {
      rules.handicap = declared;
      rules.placement = PlacementOf(set_up.black, rules);
    }
    return absl::OkStatus();
  }
  const auto played =
      std::ranges::find_if(first.moves,
                           [&](const SgfMove& move) {
                             return move.colour == Colour::kWhite ||
                                    move.point == rules.pass();
                           }) -
      first.moves.begin();
  if (played >= 2 && played <= MaxHandicap(rules.size, Placement::kFree)) {
    rules.handicap = static_cast<int>(played);
    rules.placement = Placement::kFree;
    first.turn.reset();
  } else if (handicapped) {
    if (declared > MaxHandicap(rules.size, Placement::kFixed))
      return BadInput("HA[", declared, "] needs an AB to place its stones");
    rules.handicap = declared;
    first.turn.reset();
  }
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<Position>> StartOfStretch(
    const Rules& rules, const SgfStretch& stretch, const Position* before) {
  const SetUp set_up = EditedBoard(stretch, before);
  if (before == nullptr && !stretch.turn && set_up.black.empty() &&
      set_up.white.empty()) {
    std::unique_ptr<Position> usual = Position::Start(rules);
    if (stretch.moves.empty() || usual->mover() == set_up.mover) return usual;
  }
  return Position::Start(rules, set_up);
}

absl::Status PlayRecorded(Move move, Position& position, Record& record) {
  if (const std::string_view why = position.WhyIllegal(move); !why.empty())
    return BadInput(position.FormatMove(move), " is illegal: ", why);
  position.Play(record.moves.emplace_back(move));
  position.PlayOn();
  return absl::OkStatus();
}

absl::Status PlayInTurn(const SgfMove& move, Position& position,
                        Record& record) {
  if (position.mover() != move.colour) {
    record.implied.push_back(static_cast<int>(record.moves.size()));
    SPAR_RETURN_IF_ERROR(
        PlayRecorded(position.rules().pass(), position, record));
  }
  return PlayRecorded(move.point, position, record);
}

// The stones that stand in the opponent's territory.
std::vector<Move> MarkedDead(const SgfMainLine& line, const Position& end) {
  std::vector<Move> dead;
  for (Move point = 0; point < line.territory.size(); ++point) {
    const PointMark owner = line.territory[point];
    if (owner != PointMark::kNone && end.StoneAt(point).has_value() &&
        owner != MarkAt(end, point))
      dead.push_back(point);
  }
  return dead;
}

absl::StatusOr<Record> ReplayMainLine(std::string_view file, int number,
                                      const SgfMainLine& line,
                                      const Rules& rules) {
  const std::shared_ptr<const Game> game = MakeGo(rules);
  std::vector<Record> stretches;
  std::unique_ptr<Position> position;
  for (const SgfStretch& stretch : line.stretches) {
    if (position == nullptr || ChangesBoard(stretch, *position)) {
      auto start = StartOfStretch(rules, stretch, position.get());
      if (!start.ok())
        return RecordError(file, stretch.line, number, 0,
                           start.status().message());
      position = *std::move(start);
      stretches.emplace_back().game = game;
      stretches.back().start = position->Clone();
    }
    for (const SgfMove& move : stretch.moves) {
      const absl::Status status = PlayInTurn(move, *position, stretches.back());
      if (!status.ok())
        return RecordError(file, move.line, number, move.number,
                           status.message());
    }
  }
  Record record = std::move(stretches.back());
  stretches.pop_back();
  record.earlier = std::move(stretches);
  record.dead = MarkedDead(line, *position);
  return record;
}

// The rules that the header allows, the strictest first.
std::vector<Rules> PossibleRules(const StatedRules& stated) {
  std::vector<Rules> all = {stated.rules};
  if (stated.ko_open) all.emplace_back(stated.rules).ko = Ko::kSimple;
  if (stated.suicide_open) {
    for (Rules rules : std::vector(all)) {
      rules.suicide = true;
      all.push_back(rules);
    }
  }
  return all;
}

}  // namespace

absl::StatusOr<Record> ReadSgf(std::string_view file, const SgfGame& game,
                               const RecordOptions& options) {
  const auto bad_header = [&](const absl::Status& status) {
    return RecordError(file, game.line, game.number, 0, status.message());
  };
  absl::StatusOr<StatedRules> stated = ReadSgfRules(game, options);
  if (!stated.ok()) return bad_header(stated.status());
  SPAR_ASSIGN_OR_RETURN(SgfMainLine line,
                        ReadMainLine(file, game, stated->rules));
  int declared = 0;
  if (!absl::SimpleAtoi(game.Value("HA"), &declared)) declared = 0;
  if (stated->handicap_open) {
    const absl::Status status =
        FindHandicap(declared, line.stretches.front(), stated->rules);
    if (!status.ok()) return bad_header(status);
  }
  const absl::StatusOr<HandicapAward> award = AwardHandicap(
      stated->bonus, declared, line.stretches.front(), stated->rules);
  if (!award.ok()) return bad_header(award.status());

  absl::StatusOr<Record> record;
  for (const Rules& rules : PossibleRules(*stated)) {
    record = ReplayMainLine(file, game.number, line, rules);
    if (record.ok()) break;
  }
  if (!record.ok()) return record;
  record->number = game.number;
  record->line = game.line;
  record->first_player = game.Value("PB");
  record->second_player = game.Value("PW");
  record->result = game.Value("RE");
  record->tags = game.Tags();
  record->details = *award;
  record->source = game.text;
  return record;
}

HandicapAward AwardOf(const Record& record) {
  const auto* award = std::any_cast<HandicapAward>(&record.details);
  return award != nullptr ? *award : HandicapAward();
}

}  // namespace spar::go
