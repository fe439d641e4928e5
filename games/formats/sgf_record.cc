#include "games/formats/sgf_record.h"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <memory>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/status.h"
#include "games/formats/sgf.h"
#include "games/formats/text.h"
#include "games/registry.h"

namespace spar {
namespace {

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

std::string_view ColourToMove(const State& state) {
  return state.viewer() == Turn::kSecond ? "W" : "B";
}

absl::Status ReadGenericRoot(const SgfGame& sgf, const RecordOptions& options,
                             Record& record) {
  SPAR_ASSIGN_OR_RETURN(record.game, MakeGame(sgf.Value("GAME")));
  if (options.game) {
    if (options.game->family() != record.game->family())
      return BadInput("this is ", record.game->name(), ", not ",
                      options.game->name());
    record.game = options.game;
  }
  const Game& game = *record.game;
  // Its RecordFormat counts on what its own readers leave in a record.
  if (game.FormatRecord({}) != FormatGenericSgf(game, {}))
    return BadInput("GM[0] is for games that, unlike ", game.name(),
                    ", have no format of their own");
  record.set_up = sgf.Value("SU");
  SPAR_ASSIGN_OR_RETURN(record.start, game.ParsePosition(record.set_up));
  return absl::OkStatus();
}

absl::StatusOr<Move> ReadGenericMove(const SgfProperty& property,
                                     const State& state) {
  if (state.turn() == Turn::kOver) return BadInput("the game is already over");
  if (state.turn() != Turn::kChance && property.name != ColourToMove(state))
    return BadInput("it is ", ColourToMove(state), "'s turn");
  return state.ParseMove(SgfLine(property.values.front()));
}

}  // namespace

std::string FormatSgfScore(float black_lead) {
  if (black_lead == 0) return "0";
  return absl::StrCat(black_lead > 0 ? "B+" : "W+", std::abs(black_lead));
}

void WriteSgfGameInfo(const Transcript& transcript, std::string_view played_out,
                      SgfNode& root) {
  const auto set = [&](std::string_view name, std::string_view text) {
    if (!text.empty()) root.Set(name, text);
  };
  set("PB", ToUtf8Line(transcript.first_player));
  set("PW", ToUtf8Line(transcript.second_player));
  set("RO", ToUtf8Line(transcript.round));
  if (transcript.conceded_by != Turn::kOver) {
    set("RE", absl::StrCat(transcript.conceded_by == Turn::kFirst ? "W+" : "B+",
                           transcript.forfeited ? "F" : "R"));
  } else if (transcript.judged_score) {
    set("RE", FormatSgfScore(*transcript.judged_score));
  } else {
    set("RE", played_out);
  }
  set("GC", transcript.remark);
}

std::string FormatAnnotatedTree(
    SgfGame game, std::string_view number,
    std::span<const Annotation> annotations,
    absl::FunctionRef<std::string(size_t)> name_better) {
  SgfNode& root = game.nodes.front();
  root.Set("FF", "4");
  root.Set("GM", number);
  root.Set("CA", "UTF-8");
  if (game.Find("AN") == nullptr) root.Set("AN", "Spar");

  const int length = static_cast<int>(game.main_line().size());
  size_t next = 0;
  for (int i = 0; i < length; ++i) {
    // Whether the node before shows the position in which the move was made.
    bool follows = i > 0 && !HasAny(game.nodes[i], {"AB", "AW", "AE"});
    for (const std::string& colour : ColoursMovingIn(game.nodes[i])) {
      if (next == annotations.size()) break;
      AddRemarks(annotations[next], game.nodes[i]);
      if (annotations[next].better && follows)
        AddVariation(i - 1, colour, name_better(next), game);
      follows = false;
      ++next;
    }
  }
  return FormatSgfTree(game);
}

std::string FormatGenericResult(const Game& game, const State& end) {
  if (end.turn() != Turn::kOver) return "";
  const Outcome result = end.Result();
  if (result.score != 0 || game.Value(result) == 0)
    return FormatSgfScore(result.score);
  return game.Value(result) > 0 ? "B+" : "W+";
}

std::string FormatGenericSgf(const Game& game, const Transcript& transcript) {
  SgfGame sgf;
  SgfNode& root = sgf.nodes.emplace_back();
  root.properties = {{"FF", {"4"}},
                     {"GM", {std::string(kGenericSgfNumber)}},
                     {"CA", {"UTF-8"}}};
  root.Set("GAME", game.name());
  if (!transcript.start.empty()) root.Set("SU", transcript.start);
  const auto state = game.ParsePosition(transcript.start).value();
  for (int last = 0; const Move move : transcript.moves) {
    state->PlayOn();
    sgf.AddChild(last++).Set(ColourToMove(*state), state->FormatMove(move));
    state->Play(move);
  }
  WriteSgfGameInfo(transcript, FormatGenericResult(game, *state),
                   sgf.nodes.front());
  return FormatSgfTree(sgf);
}

absl::StatusOr<Record> ReadGenericSgf(std::string_view file, const SgfGame& sgf,
                                      const RecordOptions& options) {
  Record record = {.number = sgf.number,
                   .line = sgf.line,
                   .game = nullptr,
                   .start = nullptr,
                   .moves = {},
                   .first_player = sgf.Value("PB"),
                   .second_player = sgf.Value("PW"),
                   .result = sgf.Value("RE"),
                   .tags = sgf.Tags(),
                   .source = std::string(sgf.text)};
  if (const auto status = ReadGenericRoot(sgf, options, record); !status.ok())
    return RecordError(file, sgf.line, sgf.number, 0, status.message());
  const std::unique_ptr<State> state = record.start->Clone();
  for (const SgfNode& node : sgf.main_line()) {
    for (const SgfProperty& property : node.properties) {
      if (property.name != "B" && property.name != "W") continue;
      state->PlayOn();
      const absl::StatusOr<Move> move = ReadGenericMove(property, *state);
      if (!move.ok()) {
        return RecordError(file, property.line, sgf.number,
                           static_cast<int>(record.moves.size()) + 1,
                           move.status().message());
      }
      state->Play(record.moves.emplace_back(*move));
    }
  }
  return record;
}

absl::StatusOr<std::string> AnnotateGenericSgf(
    const Record& record, std::span<const Annotation> annotations) {
  SPAR_ASSIGN_OR_RETURN(SgfGame sgf, SgfParser("SGF", record.source).Next());
  const std::unique_ptr<State> state = record.start->Clone();
  size_t played = 0;
  return FormatAnnotatedTree(
      std::move(sgf), kGenericSgfNumber, annotations, [&](size_t index) {
        for (state->PlayOn(); played < index; state->PlayOn())
          state->Play(record.moves[played++]);
        return state->FormatMove(*annotations[index].better);
      });
}

}  // namespace spar
