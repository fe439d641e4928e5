#include "evaluator/match_worker.h"

#include <algorithm>
#include <array>
#include <thread>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "engine/players/network_player.h"
#include "net/model/model_file.h"

namespace spar::evaluator {
namespace {

v1::PairResult PairResultOf(const Game& game, const PairReport& pair) {
  v1::PairResult result;
  result.set_pair(pair.number);
  result.set_as_first(pair.games[0].half_points - 1);
  result.set_as_second(pair.games[1].half_points - 1);
  result.set_moves(pair.games[0].transcript.moves.size() +
                   pair.games[1].transcript.moves.size());
  result.set_fingerprint(pair.fingerprint());
  if (game.for_points()) result.set_points(pair.PointsPerGame(game));
  return result;
}

}  // namespace

absl::Status MatchWorker::Play(const Assignment& assignment, PairSink on_pair,
                               const Task& watch, const std::stop_token& stop) {
  const std::optional<Anchor>& anchor = assignment.anchor;
  const int visits = assignment.visits;
  SPAR_ASSIGN_OR_RETURN(const auto player,
                        PlayerOf(assignment.player, visits, stop));
  SPAR_ASSIGN_OR_RETURN(
      const auto opponent,
      anchor ? anchor->player : PlayerOf(assignment.opponent, visits, stop));
  MatchOptions options = assignment.options;
  options.priority = priority_;
  // An anchor may think for long, or hang, so it must not hold a core that the
  // gate or training is waiting for.
  options.budget = anchor ? nullptr : &run_.budget;
  if (anchor) options.adjudicator = anchor->judge.get();

  auto next = assignment.pairs.begin();
  const auto next_pair = [&]() -> std::optional<PairId> {
    if (next == assignment.pairs.end()) return std::nullopt;
    return PairId{.number = *next++};
  };
  const auto take_pair = [&](const PairReport& pair) {
    if (!on_pair(pair, PairResultOf(*run_.game, pair)))
      next = assignment.pairs.end();
  };

  std::stop_source over;
  const std::stop_callback forward(stop, [&over] { over.request_stop(); });
  absl::Status watched;
  std::jthread watcher([&] {
    watched = watch(over.get_token());
    over.request_stop();
  });
  absl::Status status =
      PlayMatch(*run_.game, std::array{player.get(), opponent.get()}, options,
                {next_pair, take_pair}, over.get_token());
  over.request_stop();
  watcher.join();
  status.Update(watched);
  return status;
}

absl::StatusOr<std::shared_ptr<const engine::Player>> MatchWorker::PlayerOf(
    const v1::ModelInfo& info, int visits, const std::stop_token& stop) {
  const auto held = std::ranges::find(networks_, info.id(), &Entry::first);
  if (held == networks_.end()) {
    SPAR_RETURN_IF_ERROR(Fetch(info, stop));
  } else {
    networks_.splice(networks_.begin(), networks_, held);
  }
  return engine::NewNetworkPlayer(absl::StrCat("step ", info.steps()),
                                  run_.game, networks_.front().second,
                                  {.visits = visits});
}

absl::Status MatchWorker::Fetch(const v1::ModelInfo& info,
                                const std::stop_token& stop) {
  SPAR_ASSIGN_OR_RETURN(const auto file, run_.learner.FetchModel(info, stop));
  const CoreBudget::Lease core(run_.budget, priority_);
  SPAR_ASSIGN_OR_RETURN(const net::Model model, net::ParseModel(file));
  SPAR_ASSIGN_OR_RETURN(
      auto network,
      net::LoadNetwork(model, run_.game->encoding(), run_.backend));
  run_.learner.SetBackend(network->Describe());
  networks_.emplace_front(info.id(), std::move(network));
  if (std::ssize(networks_) > networks_kept_) networks_.pop_back();
  return absl::OkStatus();
}

}  // namespace spar::evaluator
