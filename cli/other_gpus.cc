#include "cli/other_gpus.h"

#include <unistd.h>

#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "engine/process/child_process.h"
#include "games/plugin/loader.h"
#include "games/registry.h"
#include "net/backends/torch/devices.h"

namespace spar::cli {

absl::StatusOr<std::vector<std::string>> OtherGpus(const std::string& device) {
  std::vector<std::string> others;
  if (device != "auto" && device != "cuda") return others;
  for (int index = 1;; ++index) {
    const std::string next = absl::StrCat("cuda:", index);
    const absl::Status found = net::FindGpu(next).status();
    if (absl::IsFailedPrecondition(found)) return others;
    SPAR_RETURN_IF_ERROR(found);
    others.push_back(next);
  }
}

Task TrainerOn(const std::string& device, const learner::Learner& learner,
               const std::string& credentials, const learner::Notify& notify) {
  std::vector<std::string> words = {"env"};
  if (const auto game = MakeGame(learner.Describe().game()); game.ok()) {
    if (const std::optional<Path> library =
            plugin::PathGivenFor((*game)->name()))
      words.push_back("SPAR_GAME_PATH=" + library->string());
  }
  words.insert(words.end(), {absl::StrCat("/proc/", getpid(), "/exe"),
                             "trainer", "--learner", learner.address(),
                             "--device", device, "--threads", "1"});
  if (!credentials.empty()) words.push_back("--credentials=" + credentials);
  const Task run = [words](const std::stop_token& stop) -> absl::Status {
    SPAR_ASSIGN_OR_RETURN(const auto child, engine::ChildProcess::Start(words));
    // It writes no line, so this lasts until it ends.
    const absl::Status end =
        child->ReadLine(absl::InfiniteFuture(), stop).status();
    return {end.code(), absl::StrCat(end.message(), ": ", child->LastErrors())};
  };
  return Dispensable(run, "the trainer on " + device, notify);
}

Task Dispensable(Task task, std::string name, learner::Notify notify) {
  return [task = std::move(task), name = std::move(name),
          notify = std::move(notify)](const std::stop_token& stop) {
    if (const absl::Status status = task(stop);
        !status.ok() && !stop.stop_requested())
      notify(absl::StrCat("going on without ", name, ": ", status.message()));
    return absl::OkStatus();
  };
}

}  // namespace spar::cli
