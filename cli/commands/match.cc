#include <iostream>
#include <memory>
#include <stop_token>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/synchronization/mutex.h"
#include "base/clock.h"
#include "base/output_file.h"
#include "base/random.h"
#include "base/status.h"
#include "cli/busy_work.h"
#include "cli/evaluation_meter.h"
#include "cli/flags/match_flags.h"
#include "cli/flags/record_argument.h"
#include "cli/reports/match_display.h"
#include "cli/reports/match_report.h"
#include "cli/subcommand.h"
#include "evaluator/match/record_file.h"
#include "evaluator/match/tournament.h"

namespace spar::cli::match_command {
namespace {

constexpr absl::Duration kPoolingInterval = absl::Seconds(1);

// A file may be sorted, and the first pairs must be a fair sample of it.
std::vector<evaluator::Opening> Shuffled(
    std::vector<evaluator::Opening> openings, uint64_t seed) {
  Random random(seed);
  for (int i = static_cast<int>(openings.size()) - 1; i > 0; --i)
    std::swap(openings[i], openings[random.Below(i + 1)]);
  return openings;
}

std::string DescribeForfeit(const evaluator::PairReport& pair, int side) {
  const Transcript& game = pair.games[side].transcript;
  return absl::StrCat(
      "game ", evaluator::GameNumber({pair.id(), side}), ", move ",
      game.moves.size() + 1, ": '",
      game.conceded_by == Turn::kFirst ? game.first_player : game.second_player,
      "' forfeits: ", pair.games[side].forfeit_cause);
}

// What one call of `spar match` plays of a match.
class MatchSession {
 public:
  // All must outlive the session.
  MatchSession(const MatchFlags& flags, const MatchEvent& event,
               const EvaluationMeter& meter);

  // Takes up the games and the seed of the --records file.
  absl::Status Resume();

  // Plays, records and shows the games that are left, until `stop`.
  absl::Status Play(const std::stop_token& stop);

  // Not while it plays.
  Scoreboard scoreboard() const;

 private:
  absl::Status PlayGames(const std::stop_token& stop);
  bool IsFarAhead() const;
  absl::Status AwaitOtherShares(const std::stop_token& stop);
  void ShowProgress(const std::stop_token& stop);
  absl::Status Take(const evaluator::PairReport& pair);
  absl::Status PoolOtherShares();
  absl::Status Keep(const std::vector<evaluator::PairReport>& pairs);
  std::string Pace() const;

  const MatchFlags& flags_;
  const MatchEvent& event_;
  const EvaluationMeter& meter_;
  uint64_t seed_;
  absl::Time began_;

  absl::Mutex mutex_;  // Guards the rest while games are played.
  evaluator::Tournament tournament_;
  std::unique_ptr<evaluator::RecordFile> records_;  // Or null.
  MatchDisplay display_;
  bool held_back_ = false;  // Its games ran out because it was far ahead.
  absl::Time pooled_ = SteadyNow();
  int64_t games_played_ = 0;
};

MatchSession::MatchSession(const MatchFlags& flags, const MatchEvent& event,
                           const EvaluationMeter& meter)
    : flags_(flags),
      event_(event),
      meter_(meter),
      seed_(flags.seed.value_or(evaluator::NewMatchSeed())),
      tournament_(event.plan) {}

absl::Status MatchSession::Resume() {
  SPAR_ASSIGN_OR_RETURN(auto traits, TraitsOf(flags_, event_));
  SPAR_ASSIGN_OR_RETURN(
      records_,
      evaluator::RecordFile::Open(
          flags_.records, *event_.game, std::move(traits), flags_.seed,
          [this](const evaluator::PairReport& pair) {
            tournament_.Restore(pair);
          },
          flags_.share));
  seed_ = records_->seed();
  if (const int64_t games = records_->games_found(); games > 0) {
    display_.Log(absl::StrCat("resuming from the ", games, " games in ",
                              flags_.records,
                              flags_.share.count > 1 ? " and its shares" : ""));
  }
  return absl::OkStatus();
}

absl::Status MatchSession::Play(const std::stop_token& stop) {
  began_ = SteadyNow();
  std::jthread showing(
      [this](const std::stop_token& done) { ShowProgress(done); });
  absl::Status status;
  for (bool more = true; more && status.ok() && !stop.stop_requested();) {
    status = PlayGames(stop);
    more = std::exchange(held_back_, false);
    if (more && status.ok()) status = AwaitOtherShares(stop);
  }
  showing = {};
  status.Update(PoolOtherShares());
  // Nothing may follow a record that was only partly written.
  if (!absl::IsDataLoss(status)) status.Update(Keep(tournament_.Flush()));
  display_.Clear();
  if (games_played_ > 0) display_.Log(Pace());
  if (flags_.share.count > 1 && !tournament_.over() && status.ok() &&
      !stop.stop_requested())
    display_.Log("this share is played; the last to end has the whole result");
  return status;
}

Scoreboard MatchSession::scoreboard() const {
  std::vector<std::string> names;
  names.reserve(event_.players.size());
  for (const auto& player : event_.players) names.push_back(player->name());
  return {.names = std::move(names),
          .seed = seed_,
          .for_points = event_.game->for_points(),
          .single_games = event_.single_games_for_points,
          .test = event_.plan.test,
          .standings = tournament_.standings()};
}

absl::Status MatchSession::PlayGames(const std::stop_token& stop) {
  std::stop_source over;
  const std::stop_callback relay(stop, [&over] { over.request_stop(); });
  absl::Status kept;
  const auto next_pair = [this] {
    const absl::MutexLock lock(mutex_);
    held_back_ = IsFarAhead();
    return held_back_ ? std::nullopt : tournament_.Next();
  };
  const auto on_pair = [&](const evaluator::PairReport& pair) {
    const absl::MutexLock lock(mutex_);
    games_played_ += 2;
    for (int side = 0; side < 2; ++side) {
      if (pair.games[side].transcript.forfeited)
        display_.Log(DescribeForfeit(pair, side));
    }
    kept = Take(records_ ? records_->Mended(pair) : pair);
    if (!kept.ok() || tournament_.over()) over.request_stop();
  };

  const std::vector<evaluator::Opening> openings =
      Shuffled(event_.openings, seed_);
  const evaluator::MatchOptions options = {
      .seed = seed_,
      .threads = flags_.network.threads,
      .parallel_games = flags_.parallel_games,
      .measure_luck = !flags_.keep_luck,
      .adjudicator = event_.judge.get(),
      .players_judge = event_.judge == nullptr,
      .openings = openings,
      .clock = event_.clock};
  std::vector<const engine::Player*> players;
  players.reserve(event_.players.size());
  for (const auto& player : event_.players) players.push_back(player.get());
  const absl::Status played = evaluator::PlayMatch(
      *event_.game, players, options, {next_pair, on_pair}, over.get_token());
  kept.Update(played);
  return kept;
}

// With no limit on its games, it would play for ever beside a share that is
// dead.
bool MatchSession::IsFarAhead() const {
  constexpr int64_t kMostPairsAhead = 1000;
  return flags_.share.count > 1 && flags_.sprt && !flags_.games &&
         !tournament_.over() &&
         tournament_.lead() > kMostPairsAhead * flags_.share.count;
}

absl::Status MatchSession::AwaitOtherShares(const std::stop_token& stop) {
  for (bool told = false; SleepFor(kPoolingInterval, stop);) {
    const absl::MutexLock lock(mutex_);
    SPAR_RETURN_IF_ERROR(PoolOtherShares());
    if (!IsFarAhead()) break;
    if (!std::exchange(told, true))
      display_.Log("waiting for a share that is far behind");
  }
  return absl::OkStatus();
}

void MatchSession::ShowProgress(const std::stop_token& stop) {
  while (SleepFor(display_.interval(), stop)) {
    const absl::MutexLock lock(mutex_);
    display_.Show(scoreboard(), Pace());
  }
}

absl::Status MatchSession::Take(const evaluator::PairReport& pair) {
  if (flags_.share.count == 1) return Keep(tournament_.Add(pair));
  // The other shares wait for it, whether or not it can be counted yet.
  SPAR_RETURN_IF_ERROR(records_->Append(pair));
  evaluator::PairReport result = pair;
  for (evaluator::GameReport& game : result.games) game.transcript.moves = {};
  tournament_.Restore(result);
  return SteadyNow() < pooled_ + kPoolingInterval ? absl::OkStatus()
                                                  : PoolOtherShares();
}

absl::Status MatchSession::PoolOtherShares() {
  if (flags_.share.count == 1) return absl::OkStatus();
  pooled_ = SteadyNow();
  return records_->ReadOtherShares(
      [this](const evaluator::PairReport& pair) { tournament_.Restore(pair); });
}

absl::Status MatchSession::Keep(
    const std::vector<evaluator::PairReport>& pairs) {
  if (records_ == nullptr) return absl::OkStatus();
  for (const evaluator::PairReport& pair : pairs)
    SPAR_RETURN_IF_ERROR(records_->Append(pair));
  return absl::OkStatus();
}

std::string MatchSession::Pace() const {
  const absl::Duration elapsed = SteadyNow() - began_;
  const std::string speed = meter_.Describe(elapsed);
  return absl::StrFormat("%d games played in %.1f s%s%s", games_played_,
                         absl::ToDoubleSeconds(elapsed),
                         speed.empty() ? "" : "; ", speed);
}

absl::Status Run(const MatchFlags& flags, const std::stop_token& stop) {
  if (!flags.records.empty()) {
    SPAR_RETURN_IF_ERROR(
        CheckOutputPath(flags.records, {FileOfRecords(flags.openings)}));
  }
  EvaluationMeter meter;
  const auto prepare = [&] { return PrepareMatch(flags, meter, stop); };
  SPAR_ASSIGN_OR_RETURN(const MatchEvent event,
                        AbandonOnStop(stop, EXIT_FAILURE, prepare));
  MatchSession session(flags, event, meter);
  if (!flags.records.empty()) {
    SPAR_RETURN_IF_ERROR(
        AbandonOnStop(stop, EXIT_FAILURE, [&] { return session.Resume(); }));
  }
  absl::Status status = session.Play(stop);

  const auto format = flags.json ? FormatResultsJson : FormatResults;
  std::cout << format(session.scoreboard()) << std::flush;
  if (stop.stop_requested()) {
    LogLine(flags.records.empty()
                ? "stopped; the games in progress were not counted"
                : "stopped; the same command resumes the match");
  }
  return status;
}

Action Define(CLI::App& command) {
  auto flags = std::make_shared<MatchFlags>();
  AddMatchFlags(command, *flags);
  return [flags](const std::stop_token& stop) { return Run(*flags, stop); };
}

const Subcommand kMatch("match", "Play a match or a tournament", Define);

}  // namespace
}  // namespace spar::cli::match_command
