// checker_play MODEL.safetensors [PLY] < decisions.tsv
//
// The mean equity that a backgammon network loses with a decision. The table
// has a heading, and for each legal play a row of position_id, dice, class,
// result_id, play and equity, with the rows of a decision together.

#include <algorithm>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "games/endgame_tables.h"
#include "games/registry.h"
#include "net/backends/select/load_network.h"
#include "net/backends/select/probing.h"
#include "net/model/model_file.h"
#include "rating/points.h"
#include "search/searcher.h"

namespace spar {
namespace {

struct Problem {
  std::string kind;
  std::map<std::string, double> equities;  // By the position after the play.
};

absl::StatusOr<std::map<std::string, Problem>> ReadProblems(std::istream& in) {
  std::map<std::string, Problem> problems;
  std::string line;
  std::getline(in, line);
  while (std::getline(in, line)) {
    const std::vector<std::string> fields = absl::StrSplit(line, '\t');
    double equity = 0;
    if (fields.size() < 6 || !absl::SimpleAtod(fields[5], &equity))
      return absl::InvalidArgumentError(absl::StrCat("bad row: ", line));
    Problem& problem = problems[absl::StrCat(fields[0], ":", fields[1])];
    problem.kind = fields[2];
    problem.equities[fields[3]] = equity;
  }
  if (problems.empty()) return absl::InvalidArgumentError("the table is empty");
  return problems;
}

absl::Status Run(const Path& path, int ply) {
  SPAR_ASSIGN_OR_RETURN(const auto game, MakeGame("backgammon"));
  SPAR_ASSIGN_OR_RETURN(const net::Model model, net::LoadModel(path));
  SPAR_ASSIGN_OR_RETURN(const auto network,
                        net::LoadNetwork(model, game->encoding(), {}));
  SPAR_ASSIGN_OR_RETURN(const auto problems, ReadProblems(std::cin));
  OpenEndgameTables(*game);
  const double start = net::ThreadSeconds();
  search::Searcher searcher(game, *network);
  std::map<std::string, rating::PointSums> losses;
  for (const auto& [position, problem] : problems) {
    SPAR_ASSIGN_OR_RETURN(const auto state, game->ParsePosition(position));
    if (state->turn() != Turn::kFirst)
      return absl::InvalidArgumentError(position + " is no decision");
    SPAR_ASSIGN_OR_RETURN(
        const std::vector<search::RootMove> plays,
        searcher.Search(*state, {.visits = search::SearchLimits::kEndless,
                                 .ply = ply,
                                 .value_matters = false}));
    state->Play(plays.front().move);
    const auto chosen = problem.equities.find(*state->FormatPosition());
    if (chosen == problem.equities.end())
      return absl::InvalidArgumentError(position + " lacks the chosen play");
    double loss = 0;
    for (const auto& [after, equity] : problem.equities)
      loss = std::max(loss, equity - chosen->second);
    losses["all"].Add(1000 * loss);
    losses[problem.kind].Add(1000 * loss);
  }
  for (const auto& [kind, loss] : losses) {
    std::cout << absl::StrFormat(
        "%-8s %5d decisions, %5.2f ± %.2f millipoints each\n", kind, loss.pairs,
        loss.mean(), loss.error95());
  }
  std::cout << absl::StrFormat(
      "%.1f decisions a second\n",
      static_cast<double>(problems.size()) / (net::ThreadSeconds() - start));
  return absl::OkStatus();
}

}  // namespace
}  // namespace spar

int main(int argc, char** argv) {
  int ply = 0;
  if (argc < 2 || argc > 3 || (argc == 3 && !absl::SimpleAtoi(argv[2], &ply))) {
    std::cerr
        << "usage: checker_play MODEL.safetensors [PLY] < decisions.tsv\n";
    return 2;
  }
  const absl::Status status = spar::Run(argv[1], ply);
  if (!status.ok()) std::cerr << "error: " << status.message() << '\n';
  return status.ok() ? 0 : 1;
}
