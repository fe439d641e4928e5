#include "cli/signals.h"

#include <semaphore.h>

#include <atomic>
#include <csignal>
#include <thread>

namespace spar {
namespace {

// A handler may not take locks, as a stop's callbacks do, so it wakes a thread.
sem_t signalled;
std::atomic_flag stopping;

void OnStopSignal(int number) {
  if (stopping.test_and_set()) {
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
  sem_post(&signalled);
}

}  // namespace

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
  return source.get_token();
}

}  // namespace spar
