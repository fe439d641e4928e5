#include "learner/ratings/rating_scheduler.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/status.h"
#include "configs/anchor_name.h"
#include "learner/gating/pairs.h"
#include "learner/monitoring/run_status.h"
#include "learner/service/model_cache.h"
#include "rpc/transport.h"

namespace spar::learner {
namespace {

constexpr int kClosingPairs = 256;
constexpr double kLongestBoutSeconds = 6 * 3600;
constexpr double kFirstPauseSeconds = 30;
constexpr double kLongestPauseSeconds = 3600;

absl::Status CheckBout(const v1::ReportBoutRequest& request,
                       const BoutPlan& plan) {
  SPAR_RETURN_IF_ERROR(CheckResults(request.results()));
  if (request.results_size() > plan.pairs ||
      !std::isfinite(request.seconds()) || request.seconds() < 0) {
    return absl::InvalidArgumentError(
        absl::StrCat("a bout of ", plan.pairs, " pairs cannot give ",
                     request.results_size(), " in ", request.seconds(), " s"));
  }
  return absl::OkStatus();
}

uint64_t AnchorPlayerOf(const v1::Caller& caller, const std::string& name) {
  const int known =
      std::min(caller.anchors_size(), caller.anchor_players_size());
  for (int i = 0; i < known; ++i) {
    if (caller.anchors(i) == name) return caller.anchor_players(i);
  }
  return 0;
}

}  // namespace

// The IDs owe nothing to --seed, or a resumed run would play its bouts again.
RatingScheduler::RatingScheduler(v1::Config config, RunFolder folder,
                                 RunDatabase& database, ModelCache& model_cache,
                                 const Gate& gate, BoutResults results,
                                 Notify notify)
    : config_(std::move(config)),
      folder_(std::move(folder)),
      database_(database),
      model_cache_(model_cache),
      gate_(gate),
      notify_(std::move(notify)),
      random_(std::random_device()()),
      results_(std::move(results)) {}

v1::LeaseBoutReply RatingScheduler::Lease(const v1::Caller& caller,
                                          double now) {
  const absl::MutexLock lock(mutex_);
  std::erase_if(bouts_, [now](const auto& entry) {
    return now - entry.second.leased_at > kLongestBoutSeconds;
  });
  health_.Update(FollowAnchors(caller));
  v1::LeaseBoutReply reply;
  if (!health_.ok() || !gate_.AwaitIdle(absl::ZeroDuration()) ||
      IsPaused(caller.worker_id(), "", now))
    return reply;
  const auto plan = PlanBout(Ratings(), ChoicesOf(caller, now));
  if (const auto bout = plan ? Open(*plan, now) : std::nullopt)
    *reply.mutable_bout() = *bout;
  return reply;
}

std::optional<v1::Bout> RatingScheduler::Open(const BoutPlan& plan,
                                              double now) {
  const auto& [network, older, anchor] = plan.matchup;
  OpenBout open = {.plan = plan,
                   .anchor_player = results_.PlayerOf(anchor),
                   .leased_at = now,
                   .player = ModelOf(network),
                   .opponent = anchor.empty() ? ModelOf(older) : nullptr};
  if (!open.player || (anchor.empty() && !open.opponent)) return std::nullopt;
  v1::Bout bout;
  bout.set_id(random_());
  bout.set_pairs(plan.pairs);
  bout.set_visits(config_.gate().visits());
  *bout.mutable_player() = open.player->info;
  if (anchor.empty()) {
    *bout.mutable_network() = open.opponent->info;
  } else {
    bout.set_anchor(anchor);
  }
  bouts_[bout.id()] = std::move(open);
  return bout;
}

void RatingScheduler::BeginClosing() {
  const absl::MutexLock lock(mutex_);
  const std::optional<v1::Trend> trend = Ratings().NetworksOfTrend();
  if (trend && trend->network() != trend->halfway_network())
    closing_ = {.network = trend->network(), .older = trend->halfway_network()};
}

bool RatingScheduler::WantsClosingBout() {
  if (!closing_ || !health_.ok() ||
      lost_networks_.contains(closing_->network) ||
      lost_networks_.contains(closing_->older))
    return false;
  const auto points = results_.points.find(*closing_);
  const auto repeats = results_.repeats.find(*closing_);
  return (points == results_.points.end() ? 0 : points->second.pairs) +
             (repeats == results_.repeats.end() ? 0 : repeats->second) <
         std::min(kClosingPairs, config_.rating().max_pairs());
}

bool RatingScheduler::IsClosing() {
  const absl::MutexLock lock(mutex_);
  return WantsClosingBout();
}

std::optional<v1::Bout> RatingScheduler::LeaseClosing(
    const v1::LeasePairsRequest& request, double now) {
  const absl::MutexLock lock(mutex_);
  if (!WantsClosingBout()) return std::nullopt;
  const uint32_t pairs =
      std::clamp<uint32_t>(request.max_pairs(), 1, kClosingPairs);
  return Open({closing_.value(), static_cast<int>(pairs)}, now);
}

absl::Status RatingScheduler::Report(const v1::ReportBoutRequest& request,
                                     double now) {
  const absl::MutexLock lock(mutex_);
  const auto open = bouts_.find(request.bout_id());
  if (open == bouts_.end()) return absl::OkStatus();
  SPAR_RETURN_IF_ERROR(CheckBout(request, open->second.plan));
  BoutResult bout = {
      .matchup = open->second.plan.matchup,
      .anchor_player = open->second.anchor_player,
      .forfeits = request.forfeits(),
      .seconds = request.seconds(),
      .failure = rpc::Printable(request.failure(), rpc::kFailureBytes)};
  std::vector pairs(request.results().begin(), request.results().end());
  if (AnchorPlayerOf(request.caller(), bout.matchup.anchor) !=
      bout.anchor_player) {
    pairs.clear();
    bout.failure = "its program, or a file that its command names, has changed";
  }
  const auto counted =
      database_.AddBout(bout, pairs, config_.gate().visits(), now);
  health_.Update(counted.status());
  SPAR_RETURN_IF_ERROR(health_);
  bouts_.erase(open);
  results_.Add(*counted);
  ratings_.reset();
  NoteOutcome(request.caller().worker_id(), bout, now);
  return absl::OkStatus();
}

void RatingScheduler::NoteOutcome(uint64_t worker, const BoutResult& bout,
                                  double now) {
  const std::string& anchor = bout.matchup.anchor;
  if (bout.failure.empty()) {
    pauses_.erase({worker, anchor});
    return;
  }
  Pause& pause = pauses_[{worker, anchor}];
  pause.seconds =
      std::clamp(2 * pause.seconds, kFirstPauseSeconds, kLongestPauseSeconds);
  pause.until = now + pause.seconds;
  notify_(absl::StrFormat("%s failed, and will be tried again in %.0f s: %s",
                          anchor.empty() ? "a rating bout" : "anchor " + anchor,
                          pause.seconds, bout.failure));
}

bool RatingScheduler::IsPaused(uint64_t worker, const std::string& anchor,
                               double now) const {
  const auto pause = pauses_.find({worker, anchor});
  return pause != pauses_.end() && now < pause->second.until;
}

absl::Status RatingScheduler::FollowAnchors(const v1::Caller& caller) {
  for (const std::string& name : config_.rating().anchors()) {
    if (!configs::CanPlayAnchor(caller, name)) continue;
    const uint64_t player = AnchorPlayerOf(caller, name);
    const auto [last, is_new] =
        announced_.try_emplace({caller.worker_id(), name}, player);
    const bool is_news =
        std::exchange(last->second, player) != player || is_new;
    if (!is_news || player == results_.PlayerOf(name)) continue;
    if (results_.TotalsAgainst(name).pairs > 0) {
      notify_(absl::StrCat("anchor ", name,
                           " is not known to be the player that it was, so its "
                           "earlier games are set aside"));
    }
    SPAR_RETURN_IF_ERROR(database_.SetAnchorPlayer(name, player));
    SPAR_ASSIGN_OR_RETURN(results_, database_.Bouts(config_.gate().visits()));
    ratings_.reset();
  }
  return absl::OkStatus();
}

BoutChoices RatingScheduler::ChoicesOf(const v1::Caller& caller, double now) {
  BoutChoices choices = {.max_pairs = config_.rating().max_pairs(),
                         .lost_networks = lost_networks_};
  for (const std::string& name : config_.rating().anchors()) {
    if (configs::CanPlayAnchor(caller, name) &&
        AnchorPlayerOf(caller, name) == results_.PlayerOf(name) &&
        !IsPaused(caller.worker_id(), name, now))
      choices.anchors.insert(name);
  }
  for (const auto& [id, bout] : bouts_) {
    // An older one still counts if it comes in, but its evaluator may be dead.
    if (now - bout.leased_at < config_.gate().lease_seconds())
      choices.in_progress.push_back(bout.plan);
  }
  return choices;
}

SharedModel RatingScheduler::ModelOf(int64_t number) {
  if (SharedModel model = models_[number].lock()) return model;
  const auto model =
      CacheStoredModel(Ratings().candidates()[number], folder_, model_cache_);
  if (model.ok()) {
    models_[number] = *model;
    return *model;
  }
  lost_networks_.insert(number);
  notify_(absl::StrCat("network ", number, " plays no more rating games: ",
                       model.status().message()));
  return nullptr;
}

const RunRatings& RatingScheduler::Ratings() {
  std::vector<Candidate> candidates = gate_.candidates();
  if (!ratings_ || ratings_->networks() != std::ssize(candidates) ||
      ratings_->candidates().back().verdict != candidates.back().verdict) {
    ratings_.emplace(std::move(candidates), results_);
  }
  return *ratings_;
}

void RatingScheduler::Describe(v1::RunStatus& status) {
  const absl::MutexLock lock(mutex_);
  // In this order, the ratings know of every verdict that the history has.
  gate_.Describe(status);
  DescribeRatings(Ratings(), config_.rating(), status);
}

absl::Status RatingScheduler::StoreRatings() {
  const absl::MutexLock lock(mutex_);
  const RunRatings& ratings = Ratings();
  std::vector<double> elos(ratings.networks());
  for (int number = 0; number < ratings.networks(); ++number) {
    if (const auto& standing = ratings.StandingOf(number))
      elos[number] = standing->to_first().elo();
  }
  return database_.SetRatings(elos);
}

absl::Status RatingScheduler::health() const {
  const absl::MutexLock lock(mutex_);
  return health_;
}

}  // namespace spar::learner
