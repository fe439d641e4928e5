#include <sys/mman.h>
#include <unistd.h>

#include <memory>
#include <numeric>
#include <optional>
#include <sstream>
#include <string>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "engine/gnubg/server.h"
#include "engine/gtp/server.h"
#include "engine/hub/server.h"
#include "games/go/notation.h"
#include "games/registry.h"
#include "tests/fuzz/promises.h"
#include "tests/fuzz/targets.h"
#include "tests/search/fake_network.h"
#include "tests/support/status.h"

namespace spar::fuzz {
namespace {

// Opinions that follow from the position, but have no sense in them.
void Whims(const net::Inputs& inputs, const net::Outputs& outputs) {
  Random random(std::reduce(inputs.points.begin(), inputs.points.end()));
  for (const std::span<float> values : {outputs.outcomes, outputs.score}) {
    for (float& value : values) value = 4 * random.Normal();
  }
  if (!outputs.policy.empty())
    outputs.policy[random.Below(static_cast<int>(outputs.policy.size()))] = 3;
  std::ranges::fill(outputs.ownership, 2 * random.Normal());
}

// A millisecond passes at each look, so that every run is the same.
auto Ticker() {
  return [ticks = std::make_shared<int>()] {
    return absl::FromUnixMillis(++*ticks);
  };
}

// The input must not choose the files that are read and written.
std::string WithSafeFiles(std::string_view line, std::string_view sgf_path) {
  std::optional<engine::GtpRequest> request = engine::ParseGtpRequest(line);
  if (!request || request->arguments.empty() ||
      !absl::EndsWith(request->command, "sgf"))
    return std::string(line);
  request->arguments[0] = request->command == "loadsgf" ? sgf_path : "-";
  return absl::StrCat(request->id, " ", request->command, " ",
                      absl::StrJoin(request->arguments, " "));
}

std::string Summary(const engine::GoGame& game) {
  return absl::StrCat(go::FormatRules(game.rules), " ", game.plays.size(),
                      game.Replay()->Diagram());
}

void CheckGtpReply(std::string_view line, std::string_view reply) {
  const std::optional<engine::GtpRequest> request =
      engine::ParseGtpRequest(line);
  Require(request.has_value() != reply.empty(), "just commands get a reply");
  if (!request) return;
  Require((reply[0] == '=' || reply[0] == '?') &&
              reply.substr(1).starts_with(request->id + " ") &&
              reply.find("\n\n") == reply.size() - 2,
          "a command gets one reply: ", reply);
}

}  // namespace

// All from the first "(;" on is the file that `loadsgf` reads.
bool TryGtp(std::string_view input) {
  const std::string_view sgf =
      input.substr(std::min(input.find("(;"), input.size()));
  input.remove_suffix(sgf.size());
  const int file = memfd_create("sgf", MFD_CLOEXEC);
  const absl::Cleanup closer = [file] { close(file); };
  Require(write(file, sgf.data(), sgf.size()) == std::ssize(sgf), "memory");

  const auto engine = Must(engine::GoEngine::Create(
      {.rules = {.size = 5}},
      [](const Game&) { return std::make_shared<search::FakeNetwork>(Whims); },
      {.limits = {.visits = 3}, .ponder = true, .search = {.now = Ticker()}}));
  std::ostringstream output;
  int looks = 0;
  engine::GtpServer server(
      *engine, {}, [&](absl::Duration) { return ++looks > 4; }, output);
  bool any = false;
  for (bool open = true; open && !input.empty(); output.str(""), looks = 0) {
    const std::string line =
        WithSafeFiles(TakeLine(input), absl::StrCat("/proc/self/fd/", file));
    const std::string before = Summary(engine->game());
    open = server.Obey(line);
    CheckGtpReply(line, output.view());
    any |= output.view().starts_with('=');
    if (output.view().starts_with('?'))
      Require(Summary(engine->game()) == before, "a failure changes nothing");
  }
  return any;
}

// The first line names the game.
bool TryHub(std::string_view input) {
  const auto game = MakeGame(TakeLine(input));
  if (!game.ok() || (*game)->family() == "go" || (*game)->for_points())
    return false;
  std::ostringstream output;
  engine::HubServer server(*game, search::FakeNetwork(Whims),
                           {.search = {.now = Ticker()}}, output);
  while (!input.empty()) {
    Must(server.Obey(TakeLine(input)));
    int batches = 6;
    Must(server.Think([&] { return batches-- > 0; }));
  }
  Must(server.Obey("quit"));

  bool moved = false;
  for (std::string_view rest = output.view(); !rest.empty();) {
    const std::string_view line = TakeLine(rest);
    Require(IsUtf8Line(line), "the engine writes text: ", line);
    moved |= Must(engine::ParseHubMessage(line)).Has("move");
  }
  return moved;
}

bool TryFibs(std::string_view input) {
  const search::FakeNetwork network(Whims);
  engine::GnubgServer::Session session;
  return Accepted(
      engine::GnubgServer(network, {.visits = 1}).Answer(input, session));
}

}  // namespace spar::fuzz
