#include "cli/program.h"

#include <semaphore.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <exception>
#include <iostream>
#include <map>
#include <thread>

#include "absl/functional/function_ref.h"
#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "base/status.h"

namespace spar::cli {
namespace {

constexpr int kExitFailure = 1;
constexpr int kExitBadInput = 2;

// A handler may not take locks, as a stop's callbacks do, so it wakes a thread.
sem_t signalled;
std::atomic<int64_t> first_signal_ms = 0;

// `timeout` signals its child and then the child's group, which is one request.
constexpr int64_t kEchoMilliseconds = 500;

void OnStopSignal(int number) {
  timespec time = {};
  clock_gettime(CLOCK_MONOTONIC, &time);
  const int64_t now = (time.tv_sec * 1000) + (time.tv_nsec / 1'000'000);
  int64_t first = 0;
  if (!first_signal_ms.compare_exchange_strong(first, now) &&
      now - first > kEchoMilliseconds) {
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
  sem_post(&signalled);
}

// From now on the first SIGINT or SIGTERM requests a stop, and another that
// comes over half a second later ends the process at once. SIGHUP only requests
// a stop. Writing to a closed pipe is an error, not a signal. Call it once.
std::stop_token StopOnSignals() {
  sem_init(&signalled, /*pshared=*/0, /*value=*/0);
  std::stop_source source;
  std::thread([source]() mutable {
    while (sem_wait(&signalled) != 0) {
    }
    source.request_stop();
  }).detach();

  std::signal(SIGINT, OnStopSignal);
  std::signal(SIGTERM, OnStopSignal);
  // A closing terminal may send this twice. Under nohup it stays ignored.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN)
    std::signal(SIGHUP, [](int) { sem_post(&signalled); });
  // Unlike SIG_IGN, a handler is not inherited by the programs that we start.
  std::signal(SIGPIPE, [](int) {});
  // A limit on the size of files is then an error of writing, like a full disk.
  std::signal(SIGXFSZ, [](int) {});
  return source.get_token();
}

void SetUpLibraries() {
  // A thread that spins while it waits takes a core from one that has work.
  setenv("OMP_WAIT_POLICY", "passive", /*replace=*/0);
  setenv("KMP_BLOCKTIME", "0", /*replace=*/0);
  // gRPC's own resolver knows only DNS, and none of the rest of nsswitch.conf.
  setenv("GRPC_DNS_RESOLVER", "native", /*replace=*/0);
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);

  // gRPC and Protobuf log what they also return as errors.
  absl::InitializeLog();
  absl::SetStderrThreshold(std::getenv("GRPC_VERBOSITY") != nullptr
                               ? absl::LogSeverity::kInfo
                               : absl::LogSeverity::kFatal);
}

absl::Status UsageError(const CLI::App& app, std::string_view problem) {
  std::string command = app.get_name();
  for (const CLI::App* chosen : app.get_subcommands()) {
    absl::StrAppend(&command, " ", chosen->get_name());
  }
  return BadInput(problem, "; see `", command, " --help`");
}

// An unset variable in a script, as in --minutes "$M", must not lift a limit.
// Only a position can be empty: it is then the start of the game.
absl::Status CheckNoValueIsEmpty(const CLI::App& app, const CLI::App& command) {
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_name() == "--position") continue;
    if (std::ranges::any_of(option->results(), &std::string::empty))
      return UsageError(app, absl::StrCat(option->get_name(), " is empty"));
  }
  return absl::OkStatus();
}

// What the program, or each of its subcommands, does.
using Actions = std::map<const CLI::App*, Action>;

absl::Status ParseAndAct(CLI::App& app, const Actions& actions, int argc,
                         char** argv) {
  app.set_version_flag("--version", "spar " SPAR_VERSION);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
    return absl::OkStatus();
  } catch (const CLI::ParseError& error) {
    return UsageError(app, error.what());
  }
  const CLI::App* chosen =
      app.get_subcommands().empty() ? &app : app.get_subcommands().front();
  if (!actions.contains(chosen))
    return UsageError(app, "a subcommand is required");
  SPAR_RETURN_IF_ERROR(CheckNoValueIsEmpty(app, *chosen));
  return actions.at(chosen)(StopOnSignals());
}

// `topic` is a subcommand, or empty for the whole program.
absl::Status ShowHelp(CLI::App& app, const std::string& topic) {
  app.clear();  // Or it would show the help of `help`.
  if (topic.empty()) {
    std::cout << app.help();
  } else if (const CLI::App* command = app.get_subcommand_no_throw(topic)) {
    std::cout << command->help(app.get_name());
  } else {
    return UsageError(app, absl::StrCat("there is no command '", topic, "'"));
  }
  return absl::OkStatus();
}

int Report(const absl::Status& status) {
  if (status.ok()) return EXIT_SUCCESS;
  LogLine(absl::StrCat("error: ", status.message()));
  const bool bad_input = absl::IsInvalidArgument(status) ||
                         absl::IsNotFound(status) ||
                         absl::IsFailedPrecondition(status);
  return bad_input ? kExitBadInput : kExitFailure;
}

int ExitStatusOf(absl::FunctionRef<absl::Status()> program) {
  absl::Status status;
  try {
    SetUpLibraries();
    status = program();
  } catch (const std::exception& exception) {
    status = absl::InternalError(exception.what());
  }
  if (!std::cout.flush()) {
    status.Update(absl::DataLossError("cannot write to standard output"));
  }
  return Report(status);
}

}  // namespace

int RunSubcommands(const std::string& summary,
                   std::span<const Subcommand> subcommands, int argc,
                   char** argv) {
  return ExitStatusOf([&] {
    CLI::App app(summary, CommandName());
    app.require_subcommand(0, 1);
    Actions actions;
    for (const Subcommand& subcommand : subcommands) {
      CLI::App* command =
          app.add_subcommand(subcommand.name, subcommand.summary);
      actions[command] = subcommand.define(*command);
    }
    std::string topic;
    CLI::App* help = app.add_subcommand("help", "Show a command's options");
    help->add_option("COMMAND", topic);
    actions[help] = [&](const std::stop_token&) {
      return ShowHelp(app, topic);
    };
    return ParseAndAct(app, actions, argc, argv);
  });
}

int RunAlone(const std::string& name, const Subcommand& subcommand, int argc,
             char** argv) {
  return ExitStatusOf([&] {
    CLI::App app(subcommand.summary, name);
    return ParseAndAct(app, {{&app, subcommand.define(app)}}, argc, argv);
  });
}

}  // namespace spar::cli
