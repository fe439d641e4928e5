#include "learner/monitoring/status_report.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "cli/reports/run_report.h"
#include "nlohmann/json.hpp"

namespace spar::cli {
namespace status_json {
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

Json CurveOf(const v1::RunStatus& status) {
  Json curve = Json::array();
  for (const v1::CandidateStatus& network : status.curve()) {
    curve.push_back({{"network", network.number()},
                     {"seconds", network.seconds()},
                     {"games", network.games()},
                     {"steps", network.steps()}});
    AddStanding(network.standing(), curve.back());
  }
  return curve;
}

Json AnchorsOf(const v1::RunStatus& status) {
  Json anchors = Json::array();
  for (const v1::AnchorStatus& anchor : status.anchors()) {
    Json json = {{"name", anchor.name()},
                 {"playable", nullptr},
                 {"forfeits", anchor.forfeits()},
                 {"failure", nullptr},
                 {"elo", nullptr}};
    if (anchor.has_playable()) json["playable"] = anchor.playable();
    if (!anchor.failure().empty()) json["failure"] = anchor.failure();
    if (anchor.has_standing()) AddStanding(anchor.standing(), json);
    anchors.push_back(json);
  }
  return anchors;
}

Json Of(const v1::Stall& stall) {
  return {
      {"seconds", stall.seconds()},
      {"cause", absl::AsciiStrToLower(v1::Stall::Cause_Name(stall.cause()))},
      {"explanation", stall.explanation()}};
}

Json Of(const v1::WorkerStatus& worker) {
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

Json ListOf(const auto& messages) {
  Json list = Json::array();
  for (const auto& message : messages) list.push_back(Of(message));
  return list;
}

Json Of(const v1::RunStatus& status) {
  const v1::MeanLosses& losses = status.losses();
  return {{"game", status.game()},
          {"games", status.games()},
          {"positions", status.positions()},
          {"steps", status.steps()},
          {"candidates", status.candidates()},
          {"promotions", status.promotions()},
          {"best", status.best()},
          {"elo", status.elo()},
          {"actors", CountWorkers(status, v1::ROLE_ACTOR)},
          {"evaluators", CountWorkers(status, v1::ROLE_EVALUATOR)},
          {"live", status.live()},
          {"seconds", status.seconds()},
          {"trainable_positions", status.trainable_positions()},
          {"rejected_games", status.rejected_games()},
          {"samples", status.samples()},
          {"losses",
           {{"policy", losses.policy()},
            {"reply", losses.reply()},
            {"value", losses.value()},
            {"score", losses.score()},
            {"ownership", losses.ownership()}}},
          {"rated_network", status.rated_network()},
          {"elo_error95", status.standing().to_first().error95()},
          {"elo_swept", status.standing().to_first().swept()},
          {"provisional", status.standing().provisional()},
          {"rating_games", status.rating_games()},
          {"curve", CurveOf(status)},
          {"anchors", AnchorsOf(status)},
          {"stall", status.has_stall() ? Of(status.stall()) : Json()},
          {"holdups", ListOf(status.holdups())},
          {"rollbacks", status.rollbacks()},
          {"paused", status.paused()},
          {"workers", ListOf(status.workers())},
          {"absent_workers", ListOf(status.absent_workers())},
          {"queued_bytes", status.queued_bytes()},
          {"deferred_calls", status.deferred_calls()},
          {"refused_calls", status.refused_calls()}};
}

}  // namespace
}  // namespace status_json

std::string StatusAsJson(const v1::RunStatus& status) {
  return status_json::Of(status).dump(
             -1, ' ', false, nlohmann::json::error_handler_t::replace) +
         "\n";
}

}  // namespace spar::cli
