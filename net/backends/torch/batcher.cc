#include "net/backends/torch/batcher.h"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace spar::net {
namespace {

Request SliceOf(const Request& request, const Encoding& board, int first,
                int count) {
  const auto rows = [&](auto all, size_t width) {
    return all.empty() ? all : all.subspan(first * width, count * width);
  };
  const auto& [inputs, outputs] = request;
  return {{count, rows(inputs.points, board.points()),
           rows(inputs.globals, board.globals)},
          {rows(outputs.policy, board.policy_size()),
           rows(outputs.outcomes, board.outcomes), rows(outputs.score, 1),
           rows(outputs.ownership, board.points())}};
}

}  // namespace

Batcher::Batcher(const Encoding& board, int capacity,
                 std::vector<std::unique_ptr<Lane>> lanes)
    : board_(board), capacity_(capacity), lanes_(std::move(lanes)) {
  for (const auto& lane : lanes_)
    threads_.emplace_back([this, &lane] { Serve(*lane); });
}

Batcher::~Batcher() {
  const absl::MutexLock lock(mutex_);
  closing_ = true;
}

void Batcher::Submit(const DeviceWeights& weights, const Request& request,
                     Ticket& ticket) {
  const absl::MutexLock lock(mutex_);
  for (int first = 0; first < request.inputs.count; first += capacity_) {
    const int count = std::min(capacity_, request.inputs.count - first);
    queue_.push_back(
        {weights, SliceOf(request, board_, first, count), &ticket});
    ++ticket.parts_left;
  }
}

bool Batcher::IsDone(const Ticket& ticket) const {
  const absl::MutexLock lock(mutex_);
  return ticket.parts_left == 0;
}

absl::Status Batcher::Await(const Ticket& ticket) {
  const auto done = [&ticket] { return ticket.parts_left == 0; };
  const absl::MutexLock lock(mutex_, absl::Condition(&done));
  return failure_;
}

void Batcher::Serve(Lane& lane) {
  const auto has_news = [this] { return closing_ || !queue_.empty(); };
  std::vector<Request> requests;
  while (true) {
    absl::ReleasableMutexLock taking(mutex_, absl::Condition(&has_news));
    if (queue_.empty()) return;
    const std::vector<Part> parts = TakeBatch();
    absl::Status status = failure_;
    taking.Release();

    requests.clear();
    for (const Part& part : parts) requests.push_back(part.request);
    if (status.ok()) status = lane.Run(parts.front().weights, requests);

    const absl::MutexLock finishing(mutex_);
    failure_.Update(status);
    for (const Part& part : parts) --part.ticket->parts_left;
  }
}

std::vector<Batcher::Part> Batcher::TakeBatch() {
  std::vector<Part> batch;
  std::deque<Part> rest;
  int room = capacity_;
  for (Part& part : queue_) {
    const int count = part.request.inputs.count;
    if (count <= room &&
        (batch.empty() || part.weights == batch.front().weights)) {
      room -= count;
      batch.push_back(std::move(part));
    } else {
      rest.push_back(std::move(part));
    }
  }
  queue_ = std::move(rest);
  return batch;
}

}  // namespace spar::net
