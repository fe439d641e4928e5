#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <ostream>
#include <string>
#include <tuple>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/system/process.h"

namespace spar {
namespace {

using ::testing::HasSubstr;

// Speaks both GTP and Hub. It runs the file `start` when it starts, and `move`
// when it is to move. It and all that it starts hold a lock on the file `lock`.
constexpr const char* kBadEngine = R"(
exec 9>>lock
flock -s 9
. ./start
while read -r line; do
  case $line in
    genmove* | go*) . ./move ;;
    hub) echo wait ;;
    init) echo ready ;;
    ping) echo pong ;;
    new-game | pos* | level* | quit) ;;
    *) printf '=\n\n' ;;
  esac
done
sleep "${linger:-0}"
)";

constexpr const char* kStartsChildren =
    "sleep 600 & (setsid sh -c 'sleep 600 & sleep 600' &); ";
constexpr const char* kWillNotEnd = "trap '' TERM INT HUP PIPE; linger=600; ";

struct Protocol {
  std::string name;
  std::string game;
};

struct Misdeed {
  std::string name;
  std::string script;
  std::string forfeit_reason;
};

class BadEngineMatch {
 public:
  BadEngineMatch(const std::string& start, const std::string& move) {
    folder_.Write("engine", kBadEngine);
    folder_.Write("start", start);
    folder_.Write("move", move);
  }

  Process Start(const Protocol& protocol, const std::string& timeout) const {
    return {folder_.path(),
            SparBinary(),
            {"match", protocol.game, "random", protocol.name + ":sh engine",
             "--games", "2", "--threads", "1", "--engine-timeout", timeout,
             "--backend", "winograd", "--json"}};
  }

  bool AnyProcessIsLeft() const {
    const int file = open((folder_ / "lock").c_str(), O_RDONLY | O_CLOEXEC);
    const bool free = flock(file, LOCK_EX | LOCK_NB) == 0;
    close(file);
    return !free;
  }

  bool Has(const Path& name) const { return exists(folder_ / name); }

  int TakeTimesAsked() const {
    const int times = Has("asked") ? file_size(folder_ / "asked") : 0;
    remove(folder_ / "asked");
    return times;
  }

 private:
  ScratchFolder folder_;
};

const Protocol kGtpProtocol = {"gtp", "go5"};
const Protocol kHubProtocol = {"hub", "english"};

void PrintTo(const Protocol& protocol, std::ostream* out) {
  *out << protocol.name;
}
void PrintTo(const Misdeed& misdeed, std::ostream* out) {
  *out << misdeed.name;
}

using SystemBadEngine = testing::TestWithParam<std::tuple<Protocol, Misdeed>>;

INSTANTIATE_TEST_SUITE_P(
    SystemMisdeeds, SystemBadEngine,
    testing::Combine(
        testing::Values(kGtpProtocol, kHubProtocol),
        testing::Values(
            Misdeed{"Exits", "exit 3", "crash"},
            Misdeed{"IsKilled", "kill -KILL $$", "crash"},
            Misdeed{"LeavesChildren", std::string(kStartsChildren) + "exit",
                    "crash"},
            Misdeed{"ClosesItsOutput", "exec >&-; sleep 600", "crash"},
            Misdeed{"ClosesItsInput", "exec <&-; sleep 600", "hang"},
            Misdeed{"HangsAndIgnoresSignals",
                    std::string(kWillNotEnd) + kStartsChildren + "wait",
                    "hang"},
            Misdeed{"FloodsItsErrors", "yes >&2", "hang"},
            Misdeed{"PlaysIllegally", R"(printf '= Z0\n\ndone move=1-1\n')",
                    "illegal"},
            Misdeed{"Refuses", R"(printf '? no\n\nerror message=no\n')",
                    "refusal"},
            Misdeed{"WritesEndlessLines", "yes $(printf %0999d 0)", "noise"},
            Misdeed{"WritesAnEndlessLine", "cat /dev/zero", "noise"})));

// It does so in both games, and so was started again.
TEST_P(SystemBadEngine, ForfeitsAndLeavesNoProcess) {
  const auto& [protocol, misdeed] = GetParam();
  const BadEngineMatch match("", "printf x >>asked; " + misdeed.script);
  // The time that a hang needs may be too short for a busy machine to bring the
  // engine to its move. Then the match is played again with more.
  Finished finished;
  for (int timeout = misdeed.forfeit_reason == "hang" ? 1 : 600; timeout <= 600;
       timeout *= 4) {
    finished = match.Start(protocol, std::to_string(timeout)).Wait();
    if (match.TakeTimesAsked() == 2) break;
  }
  ASSERT_EQ(finished.exit_status, 0) << finished.errors;
  const auto result = nlohmann::json::parse(finished.output);
  EXPECT_EQ(result["wins"], 2);
  EXPECT_EQ(result["forfeits_by"].dump(), "[0,2]");
  EXPECT_EQ(result["forfeit_causes"][1][misdeed.forfeit_reason], 2)
      << finished.errors;
  EXPECT_FALSE(match.AnyProcessIsLeft());
}

TEST(SystemEngineProcess, OneThatWillNotStartIsAnError) {
  for (const Protocol& protocol : {kGtpProtocol, kHubProtocol}) {
    for (const char* start :
         {"exit 1", "sleep 600", "exec <&-; sleep 600", "cat /dev/zero"}) {
      const BadEngineMatch match(start, "");
      const Finished finished = match.Start(protocol, "0.3").Wait();
      EXPECT_EQ(finished.exit_status, 2) << start;
      EXPECT_THAT(finished.errors, HasSubstr("sh engine' will not start: at"));
      EXPECT_FALSE(match.AnyProcessIsLeft()) << start;
    }
  }
}

TEST(SystemEngineProcess, OneThatIgnoresQuitIsKilledAtNoCost) {
  const BadEngineMatch match(std::string(kWillNotEnd) + kStartsChildren,
                             R"(printf 'a banner\n= resign\n\n')");
  const Finished finished = match.Start(kGtpProtocol, "600").Wait();
  EXPECT_EQ(Field(finished.output, "wins"), 2);
  EXPECT_EQ(Field(finished.output, "forfeits"), 0);
  EXPECT_FALSE(match.AnyProcessIsLeft());
}

TEST(SystemEngineProcess, NoneOutlivesAMatchThatIsInterruptedOrKilled) {
  for (const int signal : {SIGINT, SIGKILL}) {
    const BadEngineMatch match(
        "", std::string(kWillNotEnd) + kStartsChildren + ": >thinking; wait");
    Process spar = match.Start(kHubProtocol, "600");
    WaitUntil("the engine thinks", [&] { return match.Has("thinking"); });
    EXPECT_TRUE(match.AnyProcessIsLeft());
    spar.SignalAndWait(signal);
    WaitUntil("no process is left", [&] { return !match.AnyProcessIsLeft(); });
  }
}

TEST(SystemEngineProcess, TwoSignalsAtOnceAreOneRequestToStop) {
  const BadEngineMatch match(
      "", std::string(kWillNotEnd) + ": >thinking; sleep 600");
  Process spar = match.Start(kHubProtocol, "600");
  WaitUntil("the engine thinks", [&] { return match.Has("thinking"); });
  // Both are pending when it goes on.
  for (const int signal : {SIGSTOP, SIGTERM, SIGINT}) spar.Signal(signal);
  EXPECT_THAT(spar.SignalAndWait(SIGCONT).exit_status, testing::Lt(128));
}

TEST(SystemEngineProcess, NoShellReadsTheCommand) {
  const ScratchFolder folder;
  Spar(folder, {"match", "english", "random", "hub:touch $HOME; *>x"});
  EXPECT_TRUE(exists(folder / "$HOME;"));
  EXPECT_TRUE(exists(folder / "*>x"));
}

}  // namespace
}  // namespace spar
