#include "games/go/records/sgf_reader.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "base/status.h"
#include "games/go/go.h"
#include "games/go/handicap.h"
#include "games/go/position.h"
#include "games/go/records/sgf_handicap.h"
#include "games/go/records/sgf_main_line.h"
#include "games/go/records/sgf_rules.h"

namespace spar::go {
namespace {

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
  NoteAward(*award, *record);
  record->source = game.text;
  return record;
}

}  // namespace spar::go
