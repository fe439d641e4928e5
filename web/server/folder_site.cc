#include "web/server/folder_site.h"

#include <filesystem>
#include <map>
#include <string>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/synchronization/mutex.h"
#include "base/status.h"
#include "web/server/heartbeat.h"
#include "web/server/replies.h"

namespace spar::web {
namespace {

constexpr int64_t kMaxPlotBytes = 16 << 20;

class SiteOfRuns final : public Site {
 public:
  SiteOfRuns(Path folder, RunSiteMaker make)
      : folder_(std::move(folder)), make_(std::move(make)) {}

  absl::StatusOr<Response> Answer(const Request& request) override {
    if (std::string_view rest = request.path;
        absl::ConsumePrefix(&rest, "/runs/"))
      return AnswerForRun(rest, request);
    const std::string id = Id();
    if (const std::string asked = Parameter(request, "site");
        !asked.empty() && asked != id)
      return absl::AbortedError("this address now serves " + folder_.string());
    if (request.path == "/api/site")
      return JsonReply(
          Json{{"id", id}, {"name", folder_.string()}, {"is_folder", true}});
    if (request.path == "/api/heartbeat")
      return JsonReply(heartbeat_.Answer(Parameter(request, "page")));
    if (request.path == "/api/runs") return JsonReply(ListRuns());
    if (request.path != "/api/plot") return AssetReply(request.path);
    SPAR_ASSIGN_OR_RETURN(
        std::string plot,
        ReadFile(folder_ / learner::kPlotOfRuns, kMaxPlotBytes));
    return Response{"image/svg+xml", std::move(plot)};
  }

  void Close(const Closing& closing) override {
    heartbeat_.Close(
        {{"reopen", closing.reopen}, {"error", ""}, {"run", nullptr}});
    std::map<std::string, std::shared_ptr<Site>> sites;
    {
      const absl::MutexLock lock(mutex_);
      sites = sites_;
    }
    for (const auto& [name, site] : sites) site->Close(closing);
  }

 private:
  std::string Id() const {
    std::error_code ignored;
    return absl::StrCat(absl::Hex(std::filesystem::hash_value(
        std::filesystem::weakly_canonical(folder_, ignored))));
  }

  absl::StatusOr<std::shared_ptr<Site>> SiteOf(const learner::RunFolder& run) {
    const absl::MutexLock lock(mutex_);
    const std::string name = run.dir.filename();
    if (const auto known = sites_.find(name); known != sites_.end())
      return known->second;
    SPAR_ASSIGN_OR_RETURN(const std::shared_ptr<Site> site, make_(run));
    return sites_[name] = site;
  }

  // The name only chooses among the folder's runs, and never becomes a path.
  absl::StatusOr<Response> AnswerForRun(std::string_view path,
                                        Request request) {
    for (const learner::RunFolder& run : learner::RunsIn(folder_)) {
      std::string_view rest = path;
      if (!absl::ConsumePrefix(&rest, run.dir.filename().string() + "/"))
        continue;
      request.path = absl::StrCat("/", rest);
      SPAR_ASSIGN_OR_RETURN(const auto site, SiteOf(run));
      return site->Answer(request);
    }
    return absl::NotFoundError("there is no such run");
  }

  absl::StatusOr<Json> ReportOn(const learner::RunFolder& run) {
    SPAR_ASSIGN_OR_RETURN(const auto site, SiteOf(run));
    const absl::StatusOr<Response> report = site->Answer({.path = "/api/run"});
    if (report.ok()) return Json::parse(report->body);
    const absl::MutexLock lock(mutex_);
    sites_.erase(run.dir.filename());  // Another run may have taken its place.
    return report.status();
  }

  // As a Folder of web/page/types.d.ts.
  Json ListRuns() {
    Json runs = Json::array();
    for (const learner::RunFolder& run : learner::RunsIn(folder_)) {
      const absl::StatusOr<Json> report = ReportOn(run);
      runs.push_back({{"name", run.dir.filename().string()},
                      {"run", report.value_or(nullptr)},
                      {"error", report.status().message()}});
    }
    std::error_code missing;
    const auto drawn = std::filesystem::last_write_time(
        folder_ / learner::kPlotOfRuns, missing);
    return {{"runs", runs},
            {"plot",
             missing ? "" : absl::StrCat(drawn.time_since_epoch().count())}};
  }

  const Path folder_;
  const RunSiteMaker make_;
  Heartbeat heartbeat_;
  absl::Mutex mutex_;
  std::map<std::string, std::shared_ptr<Site>> sites_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

std::shared_ptr<Site> FolderSite(const Path& folder, RunSiteMaker make) {
  return std::make_shared<SiteOfRuns>(folder, std::move(make));
}

}  // namespace spar::web
