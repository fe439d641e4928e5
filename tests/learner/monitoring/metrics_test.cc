#include <map>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "learner/monitoring/metrics_server.h"
#include "learner/monitoring/monitor.h"
#include "learner/monitoring/tensorboard.h"
#include "prometheus/text_serializer.h"
#include "tests/support/status.h"

namespace spar::learner {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;
using ::testing::Key;
using ::testing::Not;
using ::testing::Pair;

std::string LearnerPage(const v1::RunStatus& run) {
  MetricList list;
  AddLearnerMetrics(run, list);
  return prometheus::TextSerializer().Serialize(std::move(list).Take());
}

std::map<std::string, double> ScalarsByTag(const v1::RunStatus& before,
                                           const v1::RunStatus& now) {
  std::map<std::string, double> values;
  for (const Scalar& scalar : RunScalars(before, now))
    values[scalar.tag] = scalar.value;
  return values;
}

TEST(LearnerMetrics, ASenderOfBadGamesKeepsItsSeriesWhenItFallsSilent) {
  v1::RunStatus run;
  run.add_absent_workers()->set_name("crashed");
  run.mutable_absent_workers(0)->set_rejected_games(2);
  EXPECT_THAT(LearnerPage(run), HasSubstr("name=\"crashed\"} 2\n"));
}

TEST(LearnerMetrics, OnlyASenderOfBadGamesHasASeriesAndItsNameStaysText) {
  v1::RunStatus run;
  run.add_workers()->set_name("innocent");
  v1::WorkerStatus& guilty = *run.add_workers();
  guilty.set_id(0xab);
  guilty.set_name("a\"} 1\nb\\");
  guilty.set_rejected_games(3);
  EXPECT_THAT(
      LearnerPage(run),
      AllOf(HasSubstr(R"({id="00000000000000ab",name="a\"} 1\nb\\"} 3)"),
            Not(HasSubstr("innocent"))));
}

TEST(LearnerMetrics, EveryCauseOfAStallIsOneOrZero) {
  v1::RunStatus run;
  run.mutable_stall()->set_cause(v1::Stall::WEAKER_CANDIDATES);
  run.add_holdups()->set_cause(v1::Stall::NO_ACTORS);
  EXPECT_THAT(LearnerPage(run),
              AllOf(HasSubstr(R"({cause="weaker_candidates"} 1)"),
                    HasSubstr(R"({cause="no_actors"} 1)"),
                    HasSubstr(R"({cause="no_evaluator"} 0)")));
}

TEST(RunScalars, SpeedsAreMeansSinceTheLastPointAndUnknownsAreLeftOut) {
  v1::RunStatus before;
  before.set_seconds(100);
  before.set_games(50);
  before.set_positions(1000);
  before.set_samples(640);
  v1::RunStatus now;
  now.set_seconds(110);
  now.set_games(70);
  now.set_positions(1600);
  now.set_samples(64);  // After a rollback.
  now.mutable_losses()->set_value(0.5);
  const auto values = ScalarsByTag(before, now);
  EXPECT_THAT(values, IsSupersetOf({Pair("speed/games_per_second", 2.0),
                                    Pair("speed/positions_per_second", 60.0),
                                    Pair("games/mean_length", 30.0),
                                    Pair("loss/value", 0.5)}));
  EXPECT_THAT(values, Not(Contains(Key("speed/samples_per_second"))));
  EXPECT_THAT(values, Not(Contains(Key("loss/policy"))));
  EXPECT_THAT(ScalarsByTag(now, now),
              Not(Contains(Key("speed/games_per_second"))));
}

TEST(MetricsServer, NamesTheFreePortThatItGot) {
  const auto server =
      Must(MetricsServer::Start("127.0.0.1:0", [](MetricList&) {}));
  EXPECT_THAT(server->url(),
              testing::MatchesRegex("http://127.0.0.1:[1-9][0-9]+/metrics"));
}

}  // namespace
}  // namespace spar::learner
