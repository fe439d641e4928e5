#include <atomic>
#include <thread>
#include <vector>

#include "absl/synchronization/notification.h"
#include "games/record.h"
#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "net/model/model_file.h"
#include "tests/web/requests.h"
#include "web/server/heartbeat.h"
#include "web/server/search_queue.h"

namespace spar::web {
namespace {

using testing::HasSubstr;

Handler ShippedSite(const std::string& game) {
  const net::Model model =
      Must(net::LoadModel("models/" + game + ".safetensors"));
  return HandlerOf(ModelSite(game, model, Must(MakeGame(game)), {}));
}

TEST(WebPlay, ThePlayThatEndsAGameOfAMatchSaysWhatItWins) {
  const net::Model model =
      Must(net::LoadModel("models/backgammon.safetensors"));
  const Handler site = HandlerOf(
      ModelSite("match", model, Must(MakeGame("backgammon,match=5")), {}));
  Json request = {{"seed", 7}, {"moves", Json::array()}};
  Json last;
  do {
    request["moves"].push_back(Ask(site, "move", request)["name"]);
    last = Ask(site, "state", request)["plays"].back();
  } while (!last.contains("points"));
  EXPECT_THAT(last["name"].get<std::string>(), HasSubstr("off"));
  EXPECT_THAT(last["points"].get<float>() * (last["side"] == 0 ? 1 : -1),
              testing::AnyOf(1, 2, 3));
}

TEST(WebPlay, ResigningBackgammonWithAManOffCostsOnePoint) {
  const Handler site = ShippedSite("backgammon");
  Json request = {{"seed", 7}, {"moves", Json::array()}};
  Json men;
  do {
    request["moves"].push_back(Ask(site, "move", request)["name"]);
    men = Ask(site, "state", request)["board"]["men"];
  } while (men[0][0] == 0 && men[1][0] == 0);
  request["side"] = men[0][0] == 0 ? 1 : 0;
  request["resigned"] = true;
  EXPECT_THAT(Must(Post(site, "record", request.dump())).body,
              HasSubstr("Wins 1 point\n"));
  EXPECT_THAT(Ask(site, "state", request)["result"]["text"].get<std::string>(),
              HasSubstr("wins 1 point by resignation"));
}

TEST(WebPlay, AGameAtAHandicapEndsAndItsRecordReadsBack) {
  for (const char* game : {"go9", "english", "international", "backgammon"}) {
    SCOPED_TRACE(game);
    const Handler site = ShippedSite(game);
    Json request = {{"handicap", 2}, {"seed", 7}, {"moves", Json::array()}};
    while (Ask(site, "state", request)["result"].is_null())
      request["moves"].push_back(Ask(site, "move", request)["name"]);

    const Response file = Must(Post(site, "record", request.dump()));
    std::vector<int> lengths;
    Must(ParseRecords(file.file_name, file.body, {},
                      [&](absl::StatusOr<Record> read) {
                        const Record record = Must(std::move(read));
                        lengths.push_back(record.tally ? record.tally->plays
                                                       : record.moves.size());
                        return absl::OkStatus();
                      }));
    EXPECT_THAT(lengths, testing::ElementsAre(request["moves"].size()));
    EXPECT_EQ(ErrorOf(Post(site, "move", request.dump())), "the game is over");
  }
}

TEST(WebPlay, TwoPassesEndAGameOfGoWithTheDeadStonesLifted) {
  Json moves = Json::array();
  for (const char row : std::string("123456789")) {
    moves.push_back(std::string("E") + row);
    moves.push_back(std::string("F") + row);
  }
  for (const char* move : {"C7", "H7", "C3", "H3", "B2", "A1", "pass", "pass"})
    moves.push_back(move);
  // 45 points against 36 and 7 of komi, once A1 is off.
  const Json state = Ask(ShippedSite("go9"), "state", {{"moves", moves}});
  EXPECT_EQ(state["result"]["text"], "Black wins by 2 points");
  EXPECT_EQ(state["count"]["owners"][72], 1);
  EXPECT_EQ(state["count"]["dead"], Json::array({72}));

  // A click on White's wall takes all of it off, and one on A1 brings that
  // back.
  const Json disputed =
      Ask(ShippedSite("go9"), "state",
          {{"moves", moves}, {"dead", {72}}, {"steps", {{5, 5}, {72, 72}}}});
  EXPECT_EQ(disputed["count"]["dead"],
            Json::array({5, 14, 23, 32, 41, 50, 59, 68, 77}));
}

TEST(WebPlay, OnlyATreeSearchShowsItsSharesInAHint) {
  const auto best = [](const std::string& game) {
    return Ask(ShippedSite(game), "opinion", Json::object())["moves"][0];
  };
  EXPECT_GT(best("go9")["share"], 0);
  const Json draughts = best("english");
  EXPECT_TRUE(draughts.contains("value"));
  EXPECT_FALSE(draughts.contains("share"));
}

TEST(WebPlay, TheDiceFollowFromTheSeed) {
  const Handler site = ShippedSite("backgammon");
  std::set<std::string> throws;
  for (int seed = 0; seed < 200; ++seed) {
    const Json dice = Ask(site, "state", {{"seed", seed}})["board"]["dice"];
    EXPECT_EQ(Ask(site, "state", {{"seed", seed}})["board"]["dice"], dice);
    throws.insert(dice.dump());
  }
  EXPECT_EQ(throws.size(), 15);  // An opening throw is no doublet.
}

TEST(WebPlay, ABadRequestIsRefusedWithItsCause) {
  const Handler site = ShippedSite("go9");
  const std::map<std::string, std::string> causes = {
      {"{", "must be a JSON object"},
      {std::string(100'000, '[') + std::string(100'000, ']'), "JSON object"},
      {R"({"strength": 5})", "strength must be a whole number from 0 to 4"},
      {R"({"side": -1})", "side must be"},
      {R"({"seed": 1e99})", "seed must be"},
      {R"({"handicap": 10})", "handicap must be"},
      {R"({"moves": "E5"})", "moves must be a list"},
      {R"({"moves": [5]})", "the name of a move"},
      {R"({"moves": ["E5", "E5"]})", "the point is taken"},
      {R"({"moves": ["pass", "pass", "E5"]})", "the game is over"},
      {R"({"steps": [[1]]})", "a pair of places"},
      {R"({"steps": [[81, 81], [0, 0]]})", "no legal move"},
      {R"({"moves": ["pass", "pass"], "dead": [0]})", "no stone on A9"},
      {R"({"moves": ["pass", "pass"], "dead": [99]})", "on the board"}};
  for (const auto& [body, cause] : causes)
    EXPECT_THAT(ErrorOf(Post(site, "state", body)), HasSubstr(cause));
}

TEST(WebPlay, ARequestThatWasMeantForAnotherSiteIsRefused) {
  const std::string id = Get(ShippedSite("go9"), "/api/site")["id"];
  const Request request = {"POST", "/api/play/record", {{"site", id}}, "{}"};
  EXPECT_TRUE(ShippedSite("go9")(request).ok());
  EXPECT_TRUE(absl::IsAborted(ShippedSite("english")(request).status()));
}

TEST(Heartbeat, APageThatIsBetweenTwoRequestsStillHearsOfTheEnd) {
  Heartbeat heartbeat;
  EXPECT_EQ(heartbeat.Answer("page"), nullptr);
  std::atomic<bool> closed = false;
  const std::jthread closer([&] {
    heartbeat.Close("over");
    closed = true;
  });
  while (heartbeat.Answer("another") == nullptr) std::this_thread::yield();
  EXPECT_FALSE(closed);
  EXPECT_EQ(heartbeat.Answer("page"), "over");
}

TEST(SearchQueue, TurnsAwayACallerWhenItsQueueIsFull) {
  SearchQueue room([](int64_t /*number*/) { return SearchQueue::Ready(); });
  absl::Notification turned_away;
  std::atomic<int> served = 0;
  std::vector<std::jthread> callers(SearchQueue::kMostCallers + 1);
  for (std::jthread& caller : callers) {
    caller = std::jthread([&] {
      const auto answer = room.With(0, [&](const SearchQueue::Ready&) {
        turned_away.WaitForNotification();
        return Json(++served);
      });
      if (!answer.ok()) turned_away.Notify();
    });
  }
  callers.clear();
  EXPECT_EQ(served, SearchQueue::kMostCallers);
}

}  // namespace
}  // namespace spar::web
