#include <filesystem>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "learner/monitoring/run_status.h"
#include "learner/monitoring/status_report.h"
#include "learner/storage/database/database_file.h"
#include "tests/support/scratch_folder.h"
#include "tests/web/requests.h"
#include "web/server/run_summary.h"

namespace spar::web {
namespace {

class WebRun : public testing::Test {
 protected:
  Handler Serve(const std::string& fixture) {
    std::filesystem::copy("tests/learner/fixtures/" + fixture, folder().dir,
                          std::filesystem::copy_options::recursive);
    return HandlerOf(RunSite(folder(), nullptr, {}));
  }
  learner::RunFolder folder() const { return {scratch_ / "run"}; }
  learner::Sqlite OpenDatabase() const {
    return Must(learner::ReadDatabase(folder()));
  }

 private:
  ScratchFolder scratch_;
};

TEST_F(WebRun, RunsInTheFirstFormatAreShownWhole) {
  for (const char* fixture : {"run-v1", "polish-v1", "backgammon-v1"}) {
    SCOPED_TRACE(fixture);
    const Handler site = Serve(fixture);
    const Json latest = Get(site, "/api/games/self")[0];
    EXPECT_EQ(latest["id"], "self-" + Get(site, "/api/run")["games"].dump());
    EXPECT_EQ(Get(site, "/api/games/gate"), Json::array());

    const Json replay = Get(site, "/api/game/replay", {{"id", latest["id"]}});
    EXPECT_EQ(replay["frames"].size(), latest["plays"].get<size_t>() + 1);
    EXPECT_TRUE(replay["frames"][0]["opinion"]["value"].is_number());
    const Json opinion =
        Get(site, "/api/game/opinion", {{"id", latest["id"]}, {"frame", "0"}});
    EXPECT_EQ(std::ranges::count(
                  opinion["moves"], replay["frames"][0]["play"]["name"],
                  [](const Json& choice) { return choice["name"]; }),
              1);
    std::filesystem::remove_all(folder().dir);
  }
}

TEST_F(WebRun, ThePageGetsAllOfTheStatusThatTheTerminalDoes) {
  const Json page = Get(Serve("rated-v1"), "/api/run");
  const Json status =
      learner::StatusJson(Must(learner::ReadRunStatus(folder())));
  for (const auto& [name, value] : status.items())
    EXPECT_EQ(page[name], value) << name;
  EXPECT_EQ(page["gate"][0]["network"], 1);
  EXPECT_EQ(page["gate"][0]["verdict"], "promoted");
}

TEST_F(WebRun, TheLastWordIsOfARunThatIsOver) {
  Serve("rated-v1");
  const auto site = Must(RunSite(folder(), nullptr, {}));
  v1::RunStatus last = Must(learner::ReadRunStatus(folder()));
  last.set_live(true);
  last.set_games(12345);
  last.add_workers();
  site->Close(
      {"spar serve run", last, absl::DataLossError("the disk is full")});
  const Json closing = Get(HandlerOf(site), "/api/heartbeat");
  EXPECT_EQ(closing["error"], "the disk is full");
  EXPECT_EQ(closing["run"]["games"], 12345);
  EXPECT_EQ(closing["run"]["live"], false);
  EXPECT_EQ(closing["run"]["workers"], Json::array());
  EXPECT_EQ(Get(HandlerOf(site), "/api/run"), closing["run"]);
}

TEST_F(WebRun, WhatTheRunLacksIsNotFound) {
  const Handler site = Serve("run-v1");
  for (const std::string id : {"self-0", "self-99999", "gate-1-0-0", "lock"}) {
    EXPECT_EQ(ErrorOf(site({"GET", "/api/game/replay", {{"id", id}}})),
              "the run has no game " + id);
  }
  std::filesystem::remove(folder().model(1));
  EXPECT_EQ(Get(site, "/api/networks").size(), 1);
  EXPECT_EQ(ErrorOf(Post(site, "move", R"({"network": 1})")),
            "the run has no network 1");
  EXPECT_EQ(ErrorOf(site({"GET", "/config.txtpb"})), "there is no such page");
}

TEST_F(WebRun, AnotherRunInTheSameFolderIsNotMixedUpWithIt) {
  const Handler site = Serve("run-v1");
  learner::Sqlite database = OpenDatabase();
  Must(database.Run("UPDATE run SET id = 'another'"));
  Must(WriteFileAtomically(folder().database(), database.Image()));
  EXPECT_THAT(ErrorOf(site({"GET", "/api/run"})),
              testing::HasSubstr("now holds another run"));
}

TEST_F(WebRun, ALongHistoryIsThinnedAndItsClockNeverRunsBack) {
  Serve("run-v1");
  learner::Sqlite database = OpenDatabase();
  Must(database.Run("DELETE FROM metrics"));
  // Three games a second, with a crash that takes the clock back by 1000 rows.
  Must(database.Run(
      R"(WITH RECURSIVE tick(n) AS
           (SELECT 1 UNION ALL SELECT n + 1 FROM tick WHERE n < 20000),
         clock(t) AS (SELECT 10 * (n - 1000 * (n > 9000)) FROM tick)
         INSERT INTO metrics (seconds, games) SELECT t, 3 * t FROM clock)"));
  v1::RunStatus now;
  now.set_seconds(190'001);
  now.set_games(570'003);
  const Json history = Must(
      ReadHistory(*Must(learner::RunDatabase::Of(std::move(database))), now));
  EXPECT_GT(history.size(), kMostHistoryPoints / 2);
  EXPECT_LE(history.size(), kMostHistoryPoints);
  EXPECT_EQ(history.back()["seconds"], 190'001);
  double seconds = 0;
  for (const Json& reading : history) {
    EXPECT_LT(seconds, reading["seconds"].get<double>());
    seconds = reading["seconds"];
    EXPECT_EQ(reading["games_per_second"], 3);
  }
}

TEST(Headline, SaysWhatTheRunIsDoingOrWaitingFor) {
  v1::RunStatus status;
  const auto line = [&] { return Headline(status, StatusSource::kLearner); };
  status.set_live(true);
  EXPECT_EQ(line(), "Waiting for an actor to connect and play games.");
  status.add_workers()->set_role(v1::ROLE_ACTOR);
  EXPECT_EQ(line(), "Waiting for enough games from 1 actor to start training.");
  status.set_steps(1);
  status.add_history()->set_number(4);
  EXPECT_EQ(line(),
            "Training on the games of 1 actor. Network 4 is waiting at the "
            "gate for an evaluator.");
  status.set_trained(true);
  EXPECT_THAT(line(), testing::StartsWith("Training is over. Network 4"));
  EXPECT_THAT(Headline(status, StatusSource::kFiles),
              testing::HasSubstr("does not answer"));
  status.set_live(false);
  EXPECT_THAT(line(), testing::StartsWith("Stopped"));
  status.set_finished(true);
  EXPECT_THAT(line(), testing::StartsWith("Finished"));
}

}  // namespace
}  // namespace spar::web
