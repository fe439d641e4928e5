#include "learner/gating/gate.h"

#include <algorithm>
#include <utility>

#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "learner/gating/pairs.h"
#include "learner/monitoring/run_status.h"
#include "learner/service/model_cache.h"
#include "net/model/model_file.h"
#include "rating/sprt.h"

namespace spar::learner {
namespace {

constexpr int64_t kPairsInFirstRound = 8;
// Measuring luck scores the plays of all 21 rolls, at every second move.
constexpr double kLuckVisitsPerMove = 10.5;

// best.safetensors stands in for the best network's own file.
absl::StatusOr<SharedModel> CacheBestModel(const Candidate& best,
                                           const RunFolder& folder,
                                           ModelCache& model_cache) {
  auto model = CacheStoredModel(best, folder, model_cache);
  if (model.ok()) return model;
  const absl::StatusOr<net::Model> copy = net::LoadModel(folder.best());
  if (!copy.ok()) {
    return absl::FailedPreconditionError(
        absl::StrCat(model.status().message(),
                     "; restore it, or put another network in its place"));
  }
  SPAR_RETURN_IF_ERROR(WriteFileAtomically(folder.model(best.number),
                                           net::SerializeModel(*copy)));
  return CacheStoredModel(best, folder, model_cache);
}

}  // namespace

Gate::Gate(v1::GateConfig config, RunFolder folder, RunDatabase& database)
    : config_(std::move(config)),
      folder_(std::move(folder)),
      database_(database) {}

absl::StatusOr<std::unique_ptr<Gate>> Gate::Open(
    v1::GateConfig config, RunFolder folder, RunDatabase& database,
    ModelCache& model_cache, const SharedModel& first, const RunCounters& now) {
  auto gate = absl::WrapUnique(
      new Gate(std::move(config), std::move(folder), database));
  const absl::MutexLock lock(gate->mutex_);
  SPAR_ASSIGN_OR_RETURN(gate->candidates_, database.Candidates());
  if (gate->candidates_.empty())
    SPAR_RETURN_IF_ERROR(gate->Store(*first, {.stored_at = now}));
  SPAR_RETURN_IF_ERROR(gate->Resume(model_cache));
  return gate;
}

absl::Status Gate::Resume(ModelCache& model_cache) {
  // The database is written first, so a crash can leave the file behind it.
  SPAR_ASSIGN_OR_RETURN(
      best_, CacheBestModel(candidates_[BestNumber(candidates_)], folder_,
                            model_cache));
  SPAR_RETURN_IF_ERROR(WriteFileAtomically(folder_.best(), best_->bytes));

  const Candidate& last = candidates_.back();
  if (last.number == 0 || last.verdict != v1::VERDICT_UNSPECIFIED) {
    return absl::OkStatus();
  }
  absl::StatusOr<SharedModel> model =
      CacheStoredModel(last, folder_, model_cache);
  if (!model.ok()) return Close(v1::VERDICT_SKIPPED);
  SPAR_ASSIGN_OR_RETURN(const auto done,
                        database_.ReportedPairs(last.match_id));
  Begin(*std::move(model));
  for (const uint32_t pair : done) match_->leases.MarkDone(pair);
  return CloseIfBeyondEvaluators();
}

absl::Status Gate::Store(const ModelFile& model, Candidate candidate) {
  SPAR_RETURN_IF_ERROR(
      WriteFileAtomically(folder_.model(candidate.number), model.bytes));
  SPAR_RETURN_IF_ERROR(database_.AddCandidate(candidate));
  candidates_.push_back(candidate);
  return absl::OkStatus();
}

void Gate::Begin(SharedModel candidate) {
  match_ = {.candidate = std::move(candidate),
            .leases = PairLeases(config_.max_pairs(), config_.lease_seconds()),
            .first_lease = std::nullopt};
}

absl::Status Gate::Close(v1::Verdict verdict) {
  health_.Update(database_.CloseMatch(candidates_.back().match_id, verdict));
  SPAR_RETURN_IF_ERROR(health_);
  candidates_.back().verdict = verdict;
  if (verdict == v1::VERDICT_PROMOTED) {
    best_ = match_->candidate;
    health_.Update(WriteFileAtomically(folder_.best(), best_->bytes));
  }
  match_.reset();
  return health_;
}

absl::Status Gate::CloseIfBeyondEvaluators() {
  const Candidate& last = candidates_.back();
  // Repeats use up the match's pairs, though its totals do not show them.
  const int64_t played =
      std::max<int64_t>(rating::Total(last.pairs), match_->leases.done());
  const bool played_out =
      (played >= config_.max_pairs() ||
       match_->repeats_in_a_row >= rating::kMostRepeatsInARow) &&
      Due() == v1::VERDICT_UNSPECIFIED;
  return played_out || config_.rule() == v1::GateConfig::OFF
             ? Close(ClosingVerdict(config_, match_->kind, last))
             : absl::OkStatus();
}

bool Gate::WantsCandidate(double now, double evaluations) const {
  const absl::MutexLock lock(mutex_);
  const double age = now - candidates_.back().stored_at.seconds;
  if (age < CandidateInterval(config_, now)) return false;
  if (!match_) {
    return evaluations_ <=
           config_.compute_share() * (evaluations + evaluations_);
  }
  // With no evaluator, candidates thin out as the run ages, to spare the disk.
  return std::min(age, now - last_contact_) > config_.lease_seconds() &&
         age > now / 10;
}

absl::Status Gate::Nominate(SharedModel model, const RunCounters& now,
                            uint64_t seed) {
  const absl::MutexLock lock(mutex_);
  if (now.steps == candidates_.back().stored_at.steps) return absl::OkStatus();
  if (match_) {
    const v1::Verdict due = Due();
    SPAR_RETURN_IF_ERROR(
        Close(due == v1::VERDICT_UNSPECIFIED ? v1::VERDICT_SKIPPED : due));
  }
  SPAR_RETURN_IF_ERROR(Store(*model, {.number = std::ssize(candidates_),
                                      .stored_at = now,
                                      .opponent = BestNumber(candidates_),
                                      .seed = seed}));
  Begin(std::move(model));
  return CloseIfBeyondEvaluators();
}

absl::Status Gate::MarkFinal() {
  const absl::MutexLock lock(mutex_);
  if (!match_) return absl::OkStatus();
  match_->kind = CandidateKind::kFinalWeights;
  return CloseIfBeyondEvaluators();
}

absl::Status Gate::Adjudicate() {
  const absl::MutexLock lock(mutex_);
  const Candidate& last = candidates_.back();
  if (!match_ || rating::Total(last.pairs) == 0) return absl::OkStatus();
  return Close(ClosingVerdict(config_, match_->kind, last));
}

v1::LeasePairsReply Gate::Lease(const v1::LeasePairsRequest& request,
                                double now) {
  const absl::MutexLock lock(mutex_);
  last_contact_ = now;
  v1::LeasePairsReply reply;
  if (!match_) return reply;
  v1::Match& match = *reply.mutable_match();
  match.set_id(candidates_.back().match_id);
  match.set_seed(candidates_.back().seed);
  *match.mutable_candidate() = match_->candidate->info;
  *match.mutable_opponent() = best_->info;
  *match.mutable_gate() = TermsOfMatch(config_);
  *reply.mutable_totals() = TotalsOf(match.id());
  if (Due() == v1::VERDICT_UNSPECIFIED) {
    const std::vector<uint32_t> pairs = match_->leases.Grant(
        request.caller().worker_id(), request.max_pairs(), now);
    reply.mutable_pairs()->Assign(pairs.begin(), pairs.end());
    if (!match_->first_lease && !pairs.empty()) match_->first_lease = now;
  }
  return reply;
}

absl::StatusOr<v1::MatchTotals> Gate::Report(
    const v1::ReportPairsRequest& request, double now) {
  SPAR_RETURN_IF_ERROR(CheckResults(request.results()));
  const absl::MutexLock lock(mutex_);
  last_contact_ = now;
  if (!IsOpen(request.match_id())) return TotalsOf(request.match_id());
  match_->leases.Renew(request.caller().worker_id(), now);
  std::vector<v1::PairResult> news;
  for (const v1::PairResult& result : request.results()) {
    if (!match_->leases.IsPending(result.pair())) continue;
    if (match_->leases.done() < kPairsInFirstRound)
      round_seconds_ = now - match_->first_lease.value_or(now);
    match_->leases.MarkDone(result.pair());
    evaluations_ +=
        result.moves() *
        (config_.visits() + (result.has_points() ? kLuckVisitsPerMove : 0));
    news.push_back(result);
  }
  const auto distinct = database_.AddPairs(request.match_id(), news);
  health_.Update(distinct.status());
  SPAR_RETURN_IF_ERROR(health_);
  for (const v1::PairResult& result : *distinct) {
    ++candidates_.back().pairs[BinOf(result)];
    if (result.has_points()) candidates_.back().points.Add(result.points());
  }
  match_->repeats_in_a_row =
      distinct->empty() ? match_->repeats_in_a_row + std::ssize(news) : 0;
  SPAR_RETURN_IF_ERROR(CloseIfBeyondEvaluators());
  return TotalsOf(request.match_id());
}

absl::StatusOr<v1::SendVerdictReply> Gate::Decide(
    const v1::SendVerdictRequest& request) {
  const absl::MutexLock lock(mutex_);
  v1::SendVerdictReply reply;
  if (IsOpen(request.match_id()) &&
      request.verdict() != v1::VERDICT_UNSPECIFIED &&
      request.verdict() == Due()) {
    SPAR_RETURN_IF_ERROR(Close(request.verdict()));
    reply.set_accepted(true);
  }
  *reply.mutable_totals() = TotalsOf(request.match_id());
  return reply;
}

bool Gate::IsOpen(int64_t match_id) const {
  return match_ && candidates_.back().match_id == match_id;
}

v1::Verdict Gate::Due() const {
  return DueVerdict(config_, match_->kind, candidates_.back());
}

v1::MatchTotals Gate::TotalsOf(int64_t match_id) const {
  const auto found =
      std::ranges::find(candidates_, match_id, &Candidate::match_id);
  const rating::PairCounts pairs =
      found == candidates_.end() ? rating::PairCounts{} : found->pairs;
  v1::MatchTotals totals;
  totals.mutable_pairs()->Assign(pairs.begin(), pairs.end());
  if (found != candidates_.end() && found->points.pairs > 0) {
    v1::PointTotals& points = *totals.mutable_points();
    points.set_pairs(found->points.pairs);
    points.set_sum(found->points.sum);
    points.set_sum_of_squares(found->points.sum_of_squares);
  }
  totals.set_open(IsOpen(match_id));
  return totals;
}

bool Gate::IsVerdictDue() const {
  const absl::MutexLock lock(mutex_);
  return match_ && Due() != v1::VERDICT_UNSPECIFIED;
}

void Gate::AwaitMatchOtherThan(int64_t match_id, absl::Duration timeout) const {
  const auto is_other = [&] { return match_ && !IsOpen(match_id); };
  const absl::MutexLock lock(mutex_);
  mutex_.AwaitWithTimeout(absl::Condition(&is_other), timeout);
}

bool Gate::AwaitIdle(absl::Duration timeout) const {
  const auto is_idle = [&] { return !match_; };
  const absl::MutexLock lock(mutex_);
  return mutex_.AwaitWithTimeout(absl::Condition(&is_idle), timeout);
}

SharedModel Gate::best() const {
  const absl::MutexLock lock(mutex_);
  return best_;
}

std::vector<Candidate> Gate::candidates() const {
  const absl::MutexLock lock(mutex_);
  return candidates_;
}

std::vector<Candidate> Gate::DecidedAfter(int64_t number) const {
  const absl::MutexLock lock(mutex_);
  const auto end = candidates_.end() - (match_ ? 1 : 0);
  return {std::min(candidates_.begin() + number + 1, end), end};
}

double Gate::round_seconds() const {
  const absl::MutexLock lock(mutex_);
  return round_seconds_;
}

void Gate::Describe(v1::RunStatus& status) const {
  const absl::MutexLock lock(mutex_);
  DescribeCandidates(candidates_, folder_, status);
}

absl::Status Gate::health() const {
  const absl::MutexLock lock(mutex_);
  return health_;
}

}  // namespace spar::learner
