// match_equity MODEL.safetensors GAMES
//
// Works out the match equity table of games/backgammon/match_equity.cc from a
// network's games against itself at 0 plies, so many at each score.
//
// The games are played, and their luck is judged, by the table that is built
// in. Each entry is then the mean result by that table, less luck, plus the
// mean change that has already been made to the entries where its games ended.

#include "games/backgammon/match_equity.h"

#include <array>
#include <atomic>
#include <iostream>
#include <map>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "base/core_budget.h"
#include "base/status.h"
#include "base/task_group.h"
#include "games/backgammon/backgammon.h"
#include "games/backgammon/position.h"
#include "games/endgame_tables.h"
#include "net/backends/select/load_network.h"
#include "net/model/model_file.h"
#include "rating/points.h"
#include "search/expectimax.h"

namespace spar::backgammon {
namespace {

constexpr int kLength = MatchEquity::kMeasuredAway;
constexpr Rules kRules = {.cube = true, .match_length = kLength};

// The points that the first player needs, and the second. One that needs a
// single point after the Crawford game has 0 here.
using Entry = std::pair<int, int>;

struct Played {
  double chance = 0;  // The first player's, less luck.
  Standing end;
};

absl::StatusOr<Played> PlayGame(search::Expectimax& search, const Entry& entry,
                                uint64_t seed) {
  const int own = entry.first;
  const int enemy = std::max(entry.second, 1);
  const Position root(kRules, {.score = {kLength - own, kLength - enemy},
                               .crawford = entry.second == 1});
  Position position = root;
  Random dice(seed);
  std::vector<Move> room(MakeBackgammon(kRules)->max_legal_moves());
  double luck = 0;
  while (!position.RoundResult()) {
    if (position.turn() == Turn::kChance) {
      const Move roll = RollDice(position, room, dice);
      SPAR_ASSIGN_OR_RETURN(const auto found,
                            search.Luck(root, position, roll));
      luck += found.utility;
      position.Play(roll);
    } else {
      SPAR_ASSIGN_OR_RETURN(const auto moves,
                            search.Rank(position, {.ply = 0}));
      position.Play(moves.front().move);
    }
  }
  const MatchEquity& table = MatchEquity::With(kRules);
  const auto payoff = [&](int points) {
    return table.Payoff(own, enemy, points);
  };
  return Played{payoff(static_cast<int>(position.RoundResult()->score)) -
                    (luck * (payoff(1) - payoff(-1)) / 2),
                position.standing()};
}

double ChangeAt(const std::map<Entry, double>& changes, const Standing& end) {
  const auto [leader, trailer] =
      std::minmax({kLength - end.score[0], kLength - end.score[1]});
  if (leader <= 0 || leader == trailer) return 0;
  const double change =
      changes.at({trailer, leader == 1 && !end.crawford ? 0 : leader});
  return end.score[0] < end.score[1] ? change : -change;
}

absl::Status Run(const Path& path, int games) {
  const std::shared_ptr<const Game> game = MakeBackgammon(kRules);
  OpenEndgameTables(*game);
  SPAR_ASSIGN_OR_RETURN(const net::Model model, net::LoadModel(path));
  SPAR_ASSIGN_OR_RETURN(const auto network,
                        net::LoadNetwork(model, game->encoding(), {}));
  std::map<Entry, double> changes;
  for (int own = 2; own <= kLength; ++own) {
    double widest = 0;
    for (int enemy = 0; enemy < own; ++enemy) {
      std::vector<Played> played(games);
      std::atomic<int> next = 0;
      const Task work = [&](const std::stop_token& /*stop*/) -> absl::Status {
        search::Expectimax search(game, *network);
        for (int i = next++; i < games; i = next++) {
          SPAR_ASSIGN_OR_RETURN(
              played[i], PlayGame(search, {own, enemy},
                                  DeriveSeed((own * kLength) + enemy, i)));
        }
        return absl::OkStatus();
      };
      SPAR_RETURN_IF_ERROR(
          RunTogether(std::vector(AvailableCores(), work), {}));
      rating::PointSums chances;
      for (const auto& [chance, end] : played)
        chances.Add(chance + ChangeAt(changes, end));
      changes[{own, enemy}] =
          chances.mean() -
          MatchEquity::With(kRules).Chance(own, std::max(enemy, 1), enemy == 0);
      widest = std::max(widest, chances.error95());
      std::cout << absl::StrFormat("%s%.2f", enemy == 0 ? "{" : ", ",
                                   100 * chances.mean());
    }
    std::cout << absl::StrFormat("},  // ± %.2f at most\n", 100 * widest)
              << std::flush;
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace spar::backgammon

int main(int argc, char** argv) {
  int games = 0;
  if (argc != 3 || !absl::SimpleAtoi(argv[2], &games) || games < 2) {
    std::cerr << "usage: match_equity MODEL.safetensors GAMES\n";
    return 2;
  }
  const absl::Status status = spar::backgammon::Run(argv[1], games);
  if (!status.ok()) std::cerr << "error: " << status.message() << '\n';
  return status.ok() ? 0 : 1;
}
