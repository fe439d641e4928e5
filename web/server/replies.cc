#include "web/server/replies.h"

#include <algorithm>
#include <functional>

#include "absl/strings/str_cat.h"
#include "web/server/assets.h"

namespace spar::web {
namespace {

std::string MediaTypeOf(std::string_view name) {
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  return name.ends_with(".svg") ? "image/svg+xml" : "text/html; charset=utf-8";
}

}  // namespace

std::string Parameter(const Request& request, const std::string& name) {
  const auto found = request.query.find(name);
  return found == request.query.end() ? "" : found->second;
}

absl::StatusOr<Response> JsonReply(const absl::StatusOr<Json>& json) {
  if (!json.ok()) return json.status();
  return Response{"application/json",
                  json->dump(-1, ' ', false, Json::error_handler_t::replace)};
}

absl::StatusOr<Response> AssetReply(std::string_view path) {
  if (path.starts_with('/')) path.remove_prefix(1);
  const auto asset = std::ranges::find(
      Assets(), path.empty() ? "index.html" : path, &Asset::name);
  if (asset == Assets().end())
    return absl::NotFoundError("there is no such page");
  return Response{
      .type = MediaTypeOf(asset->name),
      .body = std::string(asset->contents),
      .version = absl::StrCat(std::hash<std::string_view>()(asset->contents))};
}

}  // namespace spar::web
