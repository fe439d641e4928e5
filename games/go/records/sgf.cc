#include "games/go/records/sgf.h"

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/log/check.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/status.h"
#include "games/formats/sgf_parser.h"
#include "games/formats/sgf_tree.h"
#include "games/formats/text.h"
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

void WriteStones(const Rules& rules, const char* name,
                 std::span<const Move> points, SgfNode& root) {
  if (points.empty()) return;
  SgfProperty& property = root.properties.emplace_back();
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
  WriteStones(rules, "AB", set_up.black, root);
  WriteStones(rules, "AW", set_up.white, root);
  if (!text.empty()) root.Set("PL", SgfColour(set_up.mover));
}

std::string ResultOf(const Transcript& transcript, const Position& end) {
  if (transcript.conceded_by != Turn::kOver) {
    return absl::StrCat(transcript.conceded_by == Turn::kFirst ? "W+" : "B+",
                        transcript.forfeited ? "F" : "R");
  }
  if (transcript.judged_score) return FormatScore(*transcript.judged_score);
  return end.turn() == Turn::kOver ? FormatScore(end.Score()) : "";
}

void WriteGameInfo(const Transcript& transcript, const Position& end,
                   SgfNode& root) {
  const auto set = [&](std::string_view name, std::string_view text) {
    if (!text.empty()) root.Set(name, text);
  };
  set("PB", ToUtf8Line(transcript.first_player));
  set("PW", ToUtf8Line(transcript.second_player));
  set("RO", ToUtf8Line(transcript.round));
  set("RE", ResultOf(transcript, end));
  set("GC", transcript.remark);
}

bool HasAny(const SgfNode& node,
            std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(
      names, [&](std::string_view name) { return node.Find(name) != nullptr; });
}

// The node's own remarks stand.
void AddRemarks(const Annotation& annotation, SgfNode& node) {
  if (!annotation.mark.empty() && !HasAny(node, {"BM", "DO", "IT", "TE"})) {
    if (annotation.mark == "?!") {
      node.Set("DO", "");
    } else {
      node.Set("BM", annotation.mark == "??" ? "2" : "1");
    }
  }
  // Sabaki draws its graph from this.
  if (annotation.win_rate && !HasAny(node, {"SBKV"}))
    node.Set("SBKV", absl::StrFormat("%.1f", 100 * *annotation.win_rate));
  if (annotation.comment.empty()) return;
  const SgfProperty* own = node.Find("C");
  if (own == nullptr) {
    node.Set("C", annotation.comment);
    return;
  }
  std::string comment;
  for (const std::string& value : own->values)
    absl::StrAppend(&comment, SgfText(value), "\n\n");
  node.Set("C", comment + annotation.comment);
}

void AddVariation(int parent, const std::string& colour,
                  const std::string& point, SgfGame& game) {
  for (const int child : game.nodes[parent].children) {
    const SgfProperty* move = game.nodes[child].Find(colour);
    if (move != nullptr && move->values.front() == point) return;
  }
  SgfNode& node = game.AddChild(parent);
  node.Set(colour, point);
  node.Set("C", "Spar's choice");
}

// Old programs may put several moves in one node.
std::vector<std::string> ColoursMovingIn(const SgfNode& node) {
  std::vector<std::string> colours;
  for (const SgfProperty& property : node.properties) {
    if (property.name == "B" || property.name == "W")
      colours.push_back(property.name);
  }
  return colours;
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
  WriteGameInfo(transcript, position, game.nodes.front());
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
  SgfNode& root = game.nodes.front();
  root.Set("FF", "4");
  root.Set("GM", "1");
  root.Set("CA", "UTF-8");
  if (game.Find("AN") == nullptr) root.Set("AN", "Spar");

  const int length = static_cast<int>(game.main_line().size());
  // FormatSgf makes a set-up of the moves that place a free handicap.
  size_t next = record.source.empty() ? record.moves.size() + 1 - length : 0;
  for (int i = 0; i < length; ++i) {
    // Whether the node before shows the position in which the move was made.
    bool follows = i > 0 && !HasAny(game.nodes[i], {"AB", "AW", "AE"});
    for (const std::string& colour : ColoursMovingIn(game.nodes[i])) {
      if (next >= annotations.size()) break;
      const Annotation& annotation = annotations[next++];
      AddRemarks(annotation, game.nodes[i]);
      if (annotation.better && follows)
        AddVariation(i - 1, colour, FormatSgfPoint(rules, *annotation.better),
                     game);
      follows = false;
    }
  }
  return FormatSgfTree(game);
}

}  // namespace spar::go
