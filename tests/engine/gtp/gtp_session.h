#ifndef SPAR_TESTS_ENGINE_GTP_GTP_SESSION_H_
#define SPAR_TESTS_ENGINE_GTP_GTP_SESSION_H_

#include <algorithm>
#include <memory>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "engine/gtp/server.h"
#include "games/go/features.h"
#include "tests/search/fake_network.h"
#include "tests/support/status.h"

namespace spar::engine {

// Whoever has more stones on the board wins, and owns all of it.
inline void MajorityTakesAll(const net::Inputs& inputs,
                             const net::Outputs& outputs) {
  float lead = 0;
  for (const PointBits bits : inputs.points) {
    if ((bits & (1 << go::kOwnStone)) != 0) ++lead;
    if ((bits & (1 << go::kEnemyStone)) != 0) --lead;
  }
  outputs.outcomes[0] = lead;
  outputs.score[0] = lead / kPointsPerScoreUnit;
  std::ranges::fill(outputs.ownership, lead);
}

// A GTP engine for 9x9, on whose clock each evaluation takes a millisecond.
class GtpSession {
 public:
  explicit GtpSession(
      GoEngineOptions options = {.limits = {.visits = 8}},
      search::FakeNetwork::Opinion opinion = [](const net::Inputs&,
                                                const net::Outputs&) {})
      : opinion_(std::move(opinion)) {
    options.search.now = [this] { return absl::FromUnixMillis(evaluations); };
    engine_ = Must(GoEngine::Create(
        {}, [this](const Game& game) { return Load(game); }, options));
  }

  // All that the engine writes for these lines. Each comes `pause` evaluations
  // after the one before, or as soon as the engine waits for it.
  std::string Send(std::string_view lines, int pause = 0) {
    std::ostringstream output;
    int next_line = 0;
    GtpServer server(
        *engine_,
        {.version = "1.2",
         .warn = [this](std::string_view cause) { warnings += cause; }},
        [&](absl::Duration patience) {
          return patience > absl::ZeroDuration() || evaluations >= next_line;
        },
        output);
    for (const std::string_view line : absl::StrSplit(lines, '\n')) {
      next_line = evaluations + pause;
      if (!server.Obey(line)) break;
    }
    return output.str();
  }

  // The reply to the last command, without the white space around it.
  std::string Last(std::string_view lines, int pause = 0) {
    const std::vector<std::string> replies =
        absl::StrSplit(Send(lines, pause), "\n\n", absl::SkipEmpty());
    return std::string(absl::StripAsciiWhitespace(replies.back()));
  }

  int EvaluationsFor(std::string_view lines, int pause = 0) {
    const int before = evaluations;
    Send(lines, pause);
    return evaluations - before;
  }

  int evaluations = 0;
  std::vector<int> sizes_loaded;
  std::string warnings;

 private:
  std::shared_ptr<const net::Network> Load(const Game& game) {
    sizes_loaded.push_back(game.encoding().width);
    return std::make_shared<search::FakeNetwork>(
        [this](const net::Inputs& inputs, const net::Outputs& outputs) {
          ++evaluations;
          opinion_(inputs, outputs);
        });
  }

  search::FakeNetwork::Opinion opinion_;
  std::unique_ptr<GoEngine> engine_;
};

}  // namespace spar::engine

#endif  // SPAR_TESTS_ENGINE_GTP_GTP_SESSION_H_
