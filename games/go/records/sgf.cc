#include "games/go/records/sgf.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/log/check.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "games/formats/sgf.h"
#include "games/formats/sgf_record.h"
#include "games/go/go.h"
#include "games/go/notation.h"
#include "games/go/position.h"
#include "games/go/records/sgf_rules.h"
#include "games/go/scoring/count.h"

namespace spar::go {
namespace {

const char* SgfColour(Colour colour) {
  return colour == Colour::kBlack ? "B" : "W";
}

void WritePoints(const Rules& rules, const char* name,
                 std::span<const Move> points, SgfNode& node) {
  if (points.empty()) return;
  SgfProperty& property = node.properties.emplace_back();
  property.name = name;
  for (const Move point : points)
    property.values.push_back(FormatSgfPoint(rules, point));
}

bool IsPlacingHandicap(const Position& position) {
  return !position.IsLegal(position.rules().pass());
}

void WriteStart(const Rules& rules, HandicapBonus bonus, const Position& start,
                SgfNode& root) {
  const std::string text = FormatSetUp(start);
  const SetUp set_up = SetUpOf(start);
  // Readers take any set-up of Black's stones alone for a handicap.
  const bool uneven =
      rules.handicap > 0 || (!set_up.black.empty() && set_up.white.empty());
  WriteSgfRules(rules,
                rules.placement == Placement::kFixed &&
                    text == FormatSetUp(*Position::Start(rules)),
                uneven ? std::optional(bonus) : std::nullopt, root);
  const bool is_handicap = std::ssize(set_up.black) == rules.handicap &&
                           set_up.white.empty() &&
                           set_up.mover == Colour::kWhite;
  if (rules.handicap > 0 && (is_handicap || IsPlacingHandicap(start)))
    root.Set("HA", absl::StrCat(rules.handicap));
  WritePoints(rules, "AB", set_up.black, root);
  WritePoints(rules, "AW", set_up.white, root);
  if (!text.empty()) root.Set("PL", SgfColour(set_up.mover));
}

}  // namespace

std::string FormatSgf(const Rules& rules, const Transcript& transcript,
                      HandicapBonus bonus) {
  Rules counting = rules;
  counting.komi += static_cast<float>(BonusPoints(bonus, rules.handicap));
  absl::StatusOr<Sequence> before = ParseSequence(counting, transcript.start);
  CHECK_OK(before.status());
  Position& position = *before->start;
  std::vector<Move>& all = before->moves;
  all.insert(all.end(), transcript.moves.begin(), transcript.moves.end());
  std::span<const Move> moves = all;
  // To SGF a free handicap is a set-up like any other.
  if (IsPlacingHandicap(position) && std::ssize(moves) >= rules.handicap) {
    for (const Move stone : moves.first(rules.handicap)) position.Play(stone);
    moves = moves.subspan(rules.handicap);
  }

  SgfGame game;
  game.nodes.emplace_back().properties = {
      {"FF", {"4"}}, {"GM", {"1"}}, {"CA", {"UTF-8"}}};
  WriteStart(rules, bonus, position, game.nodes.front());
  for (int last = 0; const Move move : moves) {
    position.PlayOn();
    game.AddChild(last++).Set(SgfColour(position.mover()),
                              FormatSgfPoint(rules, move));
    const bool legal = position.IsLegal(move);
    position.Play(move);
    if (legal) continue;
    // A controller or an outside engine has played by looser rules.
    Rules looser = rules;
    if (!position.StoneAt(move) && !rules.suicide) {
      looser.suicide = true;
    } else {
      looser.ko = Ko::kSimple;
    }
    if (looser != rules) return FormatSgf(looser, transcript, bonus);
  }
  if (const auto& dead = transcript.dead) {
    SgfNode& last = game.nodes.back();
    WritePoints(rules, "TB", TerritoryOf(Colour::kBlack, position, *dead),
                last);
    WritePoints(rules, "TW", TerritoryOf(Colour::kWhite, position, *dead),
                last);
  }
  WriteSgfGameInfo(
      transcript,
      position.turn() == Turn::kOver ? FormatScore(position.Score()) : "",
      game.nodes.front());
  return FormatSgfTree(game);
}

std::string FormatSgfPoint(const Rules& rules, Move move) {
  if (move == rules.pass()) return "";
  return {static_cast<char>('a' + (move % rules.size)),
          static_cast<char>('a' + (move / rules.size))};
}

absl::StatusOr<std::string> FormatAnnotatedSgf(
    const Record& record, std::span<const Annotation> annotations) {
  const Rules& rules = *RulesOf(*record.game);
  const std::string sgf =
      record.source.empty()
          ? FormatSgf(rules,
                      {record.first_player, record.second_player, record.moves})
          : record.source;
  SPAR_ASSIGN_OR_RETURN(SgfGame game, SgfParser("SGF", sgf).Next());
  if (record.source.empty()) {
    // FormatSgf makes a set-up of the moves that place a free handicap.
    const size_t placed = record.moves.size() + 1 - game.main_line().size();
    annotations = annotations.subspan(std::min(placed, annotations.size()));
  }
  return FormatAnnotatedTree(std::move(game), "1", annotations, [&](size_t i) {
    return FormatSgfPoint(rules, *annotations[i].better);
  });
}

}  // namespace spar::go
