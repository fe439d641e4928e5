#ifndef SPAR_NET_BACKENDS_SELECT_RANKING_CACHE_H_
#define SPAR_NET_BACKENDS_SELECT_RANKING_CACHE_H_

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "base/files.h"

namespace spar::net {

// The names of some candidates, fastest first.
using Ranking = std::vector<std::string>;

// Remembers rankings in memory and in a folder, one small file each. A folder
// that cannot be written and a damaged file count as empty. Thread-safe.
class RankingCache {
 public:
  // With an empty path, it remembers in memory alone.
  explicit RankingCache(Path folder) : folder_(std::move(folder)) {}

  // The cache in $XDG_CACHE_HOME/spar/backends, or else under ~/.cache.
  static RankingCache& OfUser();

  // `key` is one line of text. The result is `names` in some order.
  std::optional<Ranking> Find(const std::string& key, const Ranking& names);
  void Store(const std::string& key, const Ranking& ranking);

 private:
  Path FileOf(const std::string& key) const;
  Ranking Read(const std::string& key) const;

  const Path folder_;
  absl::Mutex mutex_;
  std::map<std::string, Ranking> known_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace spar::net

#endif  // SPAR_NET_BACKENDS_SELECT_RANKING_CACHE_H_
