#include "games/go/records/sgf_annotator.h"

#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/status.h"
#include "games/formats/sgf_parser.h"
#include "games/go/go.h"
#include "games/go/records/sgf.h"

namespace spar::go {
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

}  // namespace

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
