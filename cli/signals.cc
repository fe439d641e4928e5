#include "cli/signals.h"

#include <semaphore.h>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <ctime>
#include <thread>

namespace spar {
namespace {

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
  // A limit on the size of files is then an error of writing, like a full disk.
  std::signal(SIGXFSZ, [](int) {});
  return source.get_token();
}

}  // namespace spar
