// The commands that count a game.

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "engine/gtp/command.h"
#include "games/go/notation.h"

namespace spar::gtp {
namespace {

std::string_view StatusOf(const go::Verdict& verdict, Move point) {
  if (std::ranges::count(verdict.dead, point) > 0) return "dead";
  return std::ranges::count(verdict.count.seki, point) > 0 ? "seki" : "alive";
}

std::vector<std::vector<Move>> ChainsOf(const go::Position& position) {
  const int size = position.rules().size;
  std::vector<bool> listed(position.rules().points());
  std::vector<std::vector<Move>> chains;
  for (int first = 0; first < std::ssize(listed); ++first) {
    if (listed[first] || !position.StoneAt(first)) continue;
    std::vector<Move>& chain = chains.emplace_back();
    const auto join = [&](int x, int y) {
      const int point = (y * size) + x;
      if (std::min(x, y) < 0 || std::max(x, y) >= size || listed[point] ||
          position.StoneAt(point) != position.StoneAt(first))
        return;
      listed[point] = true;
      chain.push_back(point);
    };
    join(first % size, first / size);
    for (size_t next = 0; next < chain.size();) {
      const auto point = static_cast<int>(chain[next++]);
      for (const int step : {-1, 1}) {
        join((point % size) + step, point / size);
        join(point % size, (point / size) + step);
      }
    }
  }
  return chains;
}

Reply FinalScore(const Call& call) {
  SPAR_ASSIGN_OR_RETURN(const go::Verdict verdict, call.engine.Judge());
  return go::FormatScore(verdict.count.score);
}

// One chain to a line.
Reply FinalStatusList(const Call& call) {
  const std::string& status = call.arguments[0];
  if (status != "alive" && status != "dead" && status != "seki")
    return SyntaxError();
  SPAR_ASSIGN_OR_RETURN(const go::Verdict verdict, call.engine.Judge());
  const GoGame& game = call.engine.game();
  std::string list;
  for (const std::vector<Move>& chain : ChainsOf(*game.Replay())) {
    if (StatusOf(verdict, chain.front()) == status)
      absl::StrAppend(&list, FormatVertices(game.rules, chain), "\n");
  }
  return list;
}

}  // namespace

std::span<const Command> CountCommands() {
  static constexpr auto kCommands = std::to_array<Command>({
      {"final_score", 0, 0, FinalScore},
      {"final_status_list", 1, 1, FinalStatusList},
  });
  return kCommands;
}

}  // namespace spar::gtp
