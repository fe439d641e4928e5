#include "net/backends/select/ranking_cache.h"

#include <algorithm>
#include <string_view>
#include <system_error>

#include "absl/base/no_destructor.h"
#include "absl/crc/crc32c.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/user_cache.h"

namespace spar::net {
namespace {

constexpr int64_t kMaxFileBytes = 4096;

std::string Heading(const std::string& key) {
  return absl::StrCat("spar-ranking 1\n", key, "\n");
}

}  // namespace

RankingCache& RankingCache::OfUser() {
  static absl::NoDestructor<RankingCache> cache(UserCacheFolder("backends"));
  return *cache;
}

std::optional<Ranking> RankingCache::Find(const std::string& key,
                                          const Ranking& names) {
  const absl::MutexLock lock(mutex_);
  Ranking& ranking = known_[key];
  if (ranking.empty()) ranking = Read(key);
  if (!std::ranges::is_permutation(ranking, names)) return std::nullopt;
  return ranking;
}

void RankingCache::Store(const std::string& key, const Ranking& ranking) {
  const absl::MutexLock lock(mutex_);
  known_[key] = ranking;
  if (folder_.empty()) return;
  std::error_code ignored;
  std::filesystem::create_directories(folder_, ignored);
  WriteFileAtomically(
      FileOf(key),
      absl::StrCat(Heading(key), absl::StrJoin(ranking, "\n"), "\n"))
      .IgnoreError();
}

Path RankingCache::FileOf(const std::string& key) const {
  return folder_ / absl::StrFormat("%08x.txt", static_cast<uint32_t>(
                                                   absl::ComputeCrc32c(key)));
}

Ranking RankingCache::Read(const std::string& key) const {
  if (folder_.empty()) return {};
  const std::string text = ReadFile(FileOf(key), kMaxFileBytes).value_or("");
  std::string_view rest = text;
  if (!absl::ConsumePrefix(&rest, Heading(key))) return {};
  return absl::StrSplit(rest, '\n', absl::SkipEmpty());
}

}  // namespace spar::net
