#include "evaluator/evaluator.h"

#include <array>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/scripted_learner.h"
#include "tests/support/tiny_model.h"

namespace spar::evaluator {
namespace {

using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

// One match of 10 pairs, of which other evaluators have played all but `pairs`.
struct Gate : ScriptedLearner {
  grpc::Status LeasePairs(grpc::ServerContext* /*context*/,
                          const v1::LeasePairsRequest* /*request*/,
                          v1::LeasePairsReply* reply) override {
    const absl::MutexLock lock(mutex);
    v1::Match& match = *reply->mutable_match();
    match.set_id(1);
    *match.mutable_candidate() = candidate;
    *match.mutable_opponent() = opponent;
    match.mutable_gate()->set_max_pairs(10);
    match.mutable_gate()->set_visits(2);
    reply->mutable_pairs()->Assign(pairs.begin(), pairs.end());
    pairs.clear();
    WriteTotals(*reply->mutable_totals());
    return grpc::Status::OK;
  }

  grpc::Status ReportPairs(grpc::ServerContext* /*context*/,
                           const v1::ReportPairsRequest* request,
                           v1::ReportPairsReply* reply) override {
    const absl::MutexLock lock(mutex);
    for (const v1::PairResult& result : request->results()) {
      reported.push_back(result.pair());
      ++counts.at(2 + result.as_first() + result.as_second());
    }
    WriteTotals(*reply->mutable_totals());
    return grpc::Status::OK;
  }

  grpc::Status SendVerdict(grpc::ServerContext* /*context*/,
                           const v1::SendVerdictRequest* request,
                           v1::SendVerdictReply* /*reply*/) override {
    const absl::MutexLock lock(mutex);
    verdict = request->verdict();
    stop.request_stop();
    return grpc::Status::OK;
  }

  grpc::Status LeaseBout(grpc::ServerContext* /*context*/,
                         const v1::LeaseBoutRequest* /*request*/,
                         v1::LeaseBoutReply* /*reply*/) override {
    return grpc::Status::OK;
  }

  void WriteTotals(v1::MatchTotals& totals) const {
    totals.mutable_pairs()->Assign(counts.begin(), counts.end());
    totals.set_open(true);
  }

  void RunOneEvaluator() {
    const Serving serving(*this);
    EvaluatorOptions options;
    options.learner = serving.address();
    options.backend = {.backend = "winograd", .precision = "float32"};
    options.threads = 2;
    CoreBudget budget(1);
    Must(RunEvaluator(options, budget, stop.get_token()));
  }

  const v1::ModelInfo candidate = AddModel(TinyModelFile("go5", 1));
  const v1::ModelInfo opponent = AddModel(TinyModelFile("go5", 2));
  std::stop_source stop;
  absl::Mutex mutex;
  std::vector<int> pairs;
  std::array<int64_t, 5> counts{};
  std::vector<int> reported;
  v1::Verdict verdict = v1::VERDICT_UNSPECIFIED;
};

TEST(Evaluator, PlaysItsPairsOnceAndAtTheCapPromotesOnHalfThePoints) {
  Gate gate;
  gate.pairs = {2, 5, 9};
  gate.counts = {0, 0, 7, 0, 0};
  gate.RunOneEvaluator();
  EXPECT_THAT(gate.reported, UnorderedElementsAre(2, 5, 9));
  const auto [lost, behind, even, ahead, won] = gate.counts;
  EXPECT_EQ(gate.verdict, (2 * won) + ahead >= (2 * lost) + behind
                              ? v1::VERDICT_PROMOTED
                              : v1::VERDICT_REJECTED);
}

TEST(Evaluator, SendsAVerdictThatAnotherEvaluatorDidNotLiveToSend) {
  Gate gate;
  gate.counts = {6, 0, 4, 0, 0};
  gate.RunOneEvaluator();
  EXPECT_THAT(gate.reported, IsEmpty());
  EXPECT_EQ(gate.verdict, v1::VERDICT_REJECTED);
}

}  // namespace
}  // namespace spar::evaluator
