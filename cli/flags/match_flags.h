#ifndef SPAR_CLI_FLAGS_MATCH_FLAGS_H_
#define SPAR_CLI_FLAGS_MATCH_FLAGS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "CLI/CLI.hpp"
#include "cli/flags/network_flags.h"
#include "evaluator/match/match.h"
#include "rating/sprt.h"

namespace spar::cli {

inline constexpr int kDefaultMatchGames = 100;
inline constexpr int kMaxMatchGames = 1'000'000'000;

// The command line of `spar match`.
struct MatchFlags {
  std::string game;
  std::vector<std::string> players;
  bool gauntlet = false;
  std::optional<int> games;
  std::optional<std::string> clock;
  std::string openings;
  std::optional<uint64_t> seed;
  std::string records;
  bool json = false;

  std::optional<std::string> sprt;
  double alpha = rating::Sprt().alpha;
  double beta = rating::Sprt().beta;
  std::string sprt_model = "logistic";
  std::string sprt_on = "wins";

  bool keep_luck = false;
  std::string judge;
  int parallel_games = evaluator::MatchOptions().parallel_games;
  double engine_timeout = 60;
  std::string hub_level;
  NetworkFlags network;
};

void AddMatchFlags(CLI::App& command, MatchFlags& flags);

}  // namespace spar::cli

#endif  // SPAR_CLI_FLAGS_MATCH_FLAGS_H_
