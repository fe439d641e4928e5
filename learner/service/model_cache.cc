#include "learner/service/model_cache.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "absl/crc/crc32c.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "net/model/model_file.h"

namespace spar::learner {

SharedModel ModelCache::Add(std::string bytes, int64_t steps) {
  auto model = std::make_shared<ModelFile>();
  model->info.set_id(std::max<uint64_t>(std::hash<std::string>()(bytes), 1));
  model->info.set_bytes(bytes.size());
  model->info.set_crc32c(static_cast<uint32_t>(absl::ComputeCrc32c(bytes)));
  model->info.set_steps(steps);
  model->bytes = std::move(bytes);

  const absl::MutexLock lock(mutex_);
  std::erase_if(models_, [](const auto& held) { return held.expired(); });
  models_.emplace_back(model);
  return model;
}

SharedModel ModelCache::Find(uint64_t id) const {
  const absl::MutexLock lock(mutex_);
  for (const auto& held : models_) {
    SharedModel model = held.lock();
    if (model != nullptr && model->info.id() == id) return model;
  }
  return nullptr;
}

void ModelCache::Offer(SharedModel model) {
  constexpr size_t kOffersKept = 4;
  const absl::MutexLock lock(mutex_);
  if (!offers_.empty() && offers_.front() == model) return;
  offers_.push_front(std::move(model));
  if (offers_.size() > kOffersKept) offers_.pop_back();
}

SharedModel ModelCache::AwaitOffer(uint64_t known_id,
                                   absl::Duration timeout) const {
  const auto is_news = [&] { return offers_.front()->info.id() != known_id; };
  const absl::MutexLock lock(mutex_);
  mutex_.AwaitWithTimeout(absl::Condition(&is_news), timeout);
  return offers_.front();
}

absl::StatusOr<SharedModel> CacheStoredModel(const Candidate& candidate,
                                             const RunFolder& folder,
                                             ModelCache& model_cache) {
  const Path path = folder.model(candidate.number);
  SPAR_ASSIGN_OR_RETURN(std::string bytes, ReadFile(path, net::kMaxModelBytes));
  if (const absl::Status status = net::ParseModel(bytes).status();
      !status.ok()) {
    return absl::FailedPreconditionError(
        absl::StrCat(path.string(), ": ", status.message()));
  }
  return model_cache.Add(std::move(bytes), candidate.stored_at.steps);
}

}  // namespace spar::learner
