#ifndef SPAR_TESTS_WEB_REQUESTS_H_
#define SPAR_TESTS_WEB_REQUESTS_H_

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "tests/support/status.h"
#include "web/server/json.h"
#include "web/server/site.h"

namespace spar::web {

inline Handler HandlerOf(absl::StatusOr<std::shared_ptr<Site>> site) {
  return std::bind_front(&Site::Answer, Must(std::move(site)));
}

inline Json Get(const Handler& site, std::string path,
                std::map<std::string, std::string> query = {}) {
  return Json::parse(
      Must(site({"GET", std::move(path), std::move(query)})).body);
}

inline absl::StatusOr<Response> Post(const Handler& site,
                                     const std::string& what,
                                     std::string request) {
  return site({"POST", "/api/play/" + what, {}, std::move(request)});
}

inline Json Ask(const Handler& site, const std::string& what,
                const Json& request) {
  return Json::parse(Must(Post(site, what, request.dump())).body);
}

}  // namespace spar::web

#endif  // SPAR_TESTS_WEB_REQUESTS_H_
