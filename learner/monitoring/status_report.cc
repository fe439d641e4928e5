#include "learner/monitoring/status_report.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "nlohmann/json.hpp"

namespace spar::learner {
namespace {

using Json = nlohmann::ordered_json;

void AddStanding(const v1::Standing& standing, Json& json) {
  json["elo"] = standing.to_first().elo();
  json["elo_error95"] = standing.to_first().error95();
  json["elo_swept"] = standing.to_first().swept();
  json["to_best"] = standing.to_best().elo();
  json["to_best_error95"] = standing.to_best().error95();
  json["to_best_swept"] = standing.to_best().swept();
  json["provisional"] = standing.provisional();
  json["rating_games"] = standing.rating_games();
}

Json AnchorJson(const v1::AnchorStatus& anchor) {
  Json json = {{"name", anchor.name()},
               {"playable", nullptr},
               {"forfeits", anchor.forfeits()},
               {"failure", nullptr},
               {"elo", nullptr}};
  if (anchor.has_playable()) json["playable"] = anchor.playable();
  if (!anchor.failure().empty()) json["failure"] = anchor.failure();
  if (anchor.has_standing()) AddStanding(anchor.standing(), json);
  return json;
}

Json StallJson(const v1::Stall& stall) {
  return {
      {"seconds", stall.seconds()},
      {"cause", absl::AsciiStrToLower(v1::Stall::Cause_Name(stall.cause()))},
      {"explanation", stall.explanation()}};
}

Json WorkerJson(const v1::WorkerStatus& worker) {
  return {
      {"id", absl::StrFormat("%016x", worker.id())},
      {"role", RoleName(worker.role())},
      {"name", worker.name()},
      {"backend", worker.backend()},
      {"silent_seconds", worker.silent_seconds()},
      {"games", worker.games()},
      {"positions", worker.positions()},
      {"games_per_second", worker.games_per_second()},
      {"positions_per_second", worker.positions_per_second()},
      {"rejected_games", worker.rejected_games()},
      {"last_rejection",
       worker.rejected_games() > 0 ? Json(worker.last_rejection()) : Json()}};
}

Json LossesJson(const v1::MeanLosses& losses) {
  return {{"policy", losses.policy()},
          {"reply", losses.reply()},
          {"value", losses.value()},
          {"score", losses.score()},
          {"ownership", losses.ownership()}};
}

Json TrendJson(const v1::Trend& trend) {
  Json json = {{"verdict", TrendVerdict(trend)},
               {"network", trend.network()},
               {"halfway_network", trend.halfway_network()}};
  if (!trend.has_gain()) return json;
  json["elo"] = trend.gain().elo();
  json["elo_error95"] = trend.gain().error95();
  json["elo_swept"] = trend.gain().swept();
  return json;
}

Json BalanceJson(const v1::Balance& balance) {
  return {{"advice", balance.advice()},
          {"reuse", balance.reuse()},
          {"supply", balance.supply()},
          {"simulations", balance.simulations()},
          {"idle", IdleShares(balance)},
          {"trainers_awaited", balance.trainers_awaited()}};
}

Json StartJson(const v1::Start& start) {
  return {{"seconds", start.seconds()},    {"games", start.games()},
          {"version", start.version()},    {"seed", start.seed()},
          {"config", start.config_name()}, {"limits", start.limits()},
          {"group", start.group()}};
}

Json ParentJson(const v1::Parent& parent) {
  return {{"kind", parent.kind()},
          {"path", parent.path()},
          {"origin", parent.origin()},
          {"games", parent.games()},
          {"steps", parent.steps()}};
}

Json SettingJson(const v1::SettingChange& change) {
  return {{"seconds", change.seconds()},
          {"games", change.games()},
          {"setting", change.setting()}};
}

Json ListOf(const auto& messages, const auto& to_json) {
  Json list = Json::array();
  for (const auto& message : messages) list.push_back(to_json(message));
  return list;
}

}  // namespace

Json NetworkJson(const v1::CandidateStatus& network) {
  Json json = {{"network", network.number()},
               {"seconds", network.seconds()},
               {"games", network.games()},
               {"steps", network.steps()},
               {"flops", network.flops()}};
  if (network.has_standing()) AddStanding(network.standing(), json);
  return json;
}

Json StatusJson(const v1::RunStatus& status) {
  const v1::Lineage& lineage = status.lineage();
  const v1::Start* start =
      lineage.starts().empty() ? nullptr : &*lineage.starts().rbegin();
  return {{"game", status.game()},
          {"games", status.games()},
          {"positions", status.positions()},
          {"steps", status.steps()},
          {"candidates", status.candidates()},
          {"promotions", status.promotions()},
          {"best", status.best()},
          {"elo", status.elo()},
          {"actors", CountWorkers(status, v1::ROLE_ACTOR)},
          {"trainers", CountWorkers(status, v1::ROLE_TRAINER)},
          {"evaluators", CountWorkers(status, v1::ROLE_EVALUATOR)},
          {"training_processes", status.training_processes()},
          {"live", status.live()},
          {"finished", status.finished()},
          {"seconds", status.seconds()},
          {"trainable_positions", status.trainable_positions()},
          {"rejected_games", status.rejected_games()},
          {"samples", status.samples()},
          {"losses", LossesJson(status.losses())},
          {"held_out_losses", status.has_held_out_losses()
                                  ? LossesJson(status.held_out_losses())
                                  : Json()},
          {"reuse", status.reuse()},
          {"target_reuse", status.target_reuse()},
          {"limited_by", status.has_balance()
                             ? Json(LimitName(status.balance().limited_by()))
                             : Json()},
          {"balance",
           status.has_balance() ? BalanceJson(status.balance()) : Json()},
          {"flops", FlopsOf(status)},
          {"self_play_flops", status.self_play_flops()},
          {"training_flops", status.training_flops()},
          {"core_seconds", status.core_seconds()},
          {"gpu_seconds", status.gpu_seconds()},
          {"run_id", status.run_id()},
          {"seed", start != nullptr ? Json(start->seed()) : Json()},
          {"version", start != nullptr ? Json(start->version()) : Json()},
          {"best_network", status.best_network()},
          {"rated_network", status.rated_network()},
          {"elo_error95", status.standing().to_first().error95()},
          {"elo_swept", status.standing().to_first().swept()},
          {"provisional", status.standing().provisional()},
          {"rating_games", status.rating_games()},
          {"curve", ListOf(status.curve(), NetworkJson)},
          {"anchors", ListOf(status.anchors(), AnchorJson)},
          {"stall", status.has_stall() ? StallJson(status.stall()) : Json()},
          {"holdups", ListOf(status.holdups(), StallJson)},
          {"rollbacks", status.rollbacks()},
          {"paused", status.paused()},
          {"workers", ListOf(status.workers(), WorkerJson)},
          {"absent_workers", ListOf(status.absent_workers(), WorkerJson)},
          {"queued_bytes", status.queued_bytes()},
          {"deferred_calls", status.deferred_calls()},
          {"refused_calls", status.refused_calls()},
          {"trend", status.has_trend() ? TrendJson(status.trend()) : Json()},
          {"parents", ListOf(lineage.parents(), ParentJson)},
          {"starts", ListOf(lineage.starts(), StartJson)},
          {"settings", ListOf(lineage.settings(), SettingJson)}};
}

double FlopsOf(const v1::RunStatus& status) {
  return status.self_play_flops() + status.training_flops();
}

std::string_view TrendVerdict(const v1::Trend& trend) {
  constexpr double kLeastWorthwhileElo = 50;
  if (!trend.has_gain()) return "level";
  const double least = trend.gain().elo() - trend.gain().error95();
  const double most = trend.gain().elo() + trend.gain().error95();
  if (least > 0) return "improving";
  if (most < 0) return "weaker";
  return most < kLeastWorthwhileElo ? "level" : "unclear";
}

std::string FormatTrend(const v1::RunStatus& status) {
  if (!status.has_trend()) return "too early to tell whether it is improving";
  if (!status.trend().has_gain())
    return "not improving: no promotion in the last half of the run";
  const std::map<std::string_view, std::string_view> words = {
      {"improving", "still improving"},
      {"level", "levelling off"},
      {"weaker", "getting weaker"},
      {"unclear", "too few games to tell"}};
  return absl::StrCat(words.at(TrendVerdict(status.trend())), ": ",
                      FormatGap(status.trend().gain()),
                      " Elo over the last half of the run");
}

std::string FormatGap(const v1::EloGap& gap) {
  std::string text = absl::StrFormat("%+d", std::lround(gap.elo()));
  if (gap.error95() > 0) absl::StrAppendFormat(&text, " ± %.0f", gap.error95());
  if (gap.swept()) text += gap.elo() < 0 ? " or less" : " or more";
  return text;
}

std::string LimitName(v1::Balance::Limit limit) {
  return absl::AsciiStrToLower(v1::Balance::Limit_Name(limit));
}

std::map<std::string, double> IdleShares(const v1::Balance& balance) {
  return {{"actors", balance.actors_idle()},
          {"training", balance.training_idle()},
          {"evaluators", balance.evaluators_idle()}};
}

std::string FormatLimit(const v1::Balance& balance) {
  return absl::StrCat("limited by ", LimitName(balance.limited_by()), ": ",
                      balance.advice());
}

std::optional<std::string> ReuseWarning(const v1::RunStatus& status) {
  const v1::Balance& balance = status.balance();
  if (!status.live() || status.trained() ||
      balance.limited_by() != v1::Balance::TRAINING || balance.supply() == 0 ||
      2 * balance.reuse() >= status.target_reuse())
    return std::nullopt;
  return absl::StrFormat(
      "training is behind, with a reuse of %.1f against a target of %g; add "
      "trainers with `spar trainer`",
      balance.reuse(), status.target_reuse());
}

std::string FormatStall(const v1::Stall& stall) {
  return absl::StrCat("no promotion for ", FormatClock(stall.seconds()), ": ",
                      stall.explanation());
}

std::string FormatShortage(const v1::Stall& shortage) {
  return absl::StrCat(ShortageName(shortage.cause()), " for ",
                      FormatClock(shortage.seconds()), ": ",
                      shortage.explanation());
}

std::vector<std::string> StallWarnings(const v1::RunStatus& status) {
  std::vector<std::string> lines;
  for (const v1::Stall& shortage : status.holdups())
    lines.push_back(FormatShortage(shortage));
  if (const auto warning = ReuseWarning(status)) lines.push_back(*warning);
  if (status.has_stall()) lines.push_back(FormatStall(status.stall()));
  return lines;
}

std::string ShortageName(v1::Stall::Cause cause) {
  if (cause == v1::Stall::NO_ACTORS) return "no actors";
  return cause == v1::Stall::NO_EVALUATOR ? "no evaluator" : "waiting for data";
}

std::string FormatClock(double seconds) {
  const int64_t whole = std::llround(std::min(seconds, 1e15));
  if (whole < 3600) return absl::StrFormat("%d:%02d", whole / 60, whole % 60);
  return absl::StrFormat("%d:%02d:%02d", whole / 3600, whole / 60 % 60,
                         whole % 60);
}

std::string RoleName(v1::Role role) {
  if (role == v1::ROLE_TRAINER) return "trainer";
  return role == v1::ROLE_ACTOR ? "actor" : "evaluator";
}

int CountWorkers(const v1::RunStatus& status, v1::Role role) {
  return std::ranges::count(status.workers(), role, &v1::WorkerStatus::role);
}

std::map<std::string, float> NamedLosses(const v1::MeanLosses& losses) {
  std::map<std::string, float> named = {{"policy", losses.policy()},
                                        {"reply", losses.reply()},
                                        {"value", losses.value()},
                                        {"score", losses.score()},
                                        {"ownership", losses.ownership()}};
  std::erase_if(named, [](const auto& head) { return head.second == 0; });
  return named;
}

}  // namespace spar::learner
