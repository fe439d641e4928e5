#ifndef SPAR_WEB_SERVER_ASSETS_H_
#define SPAR_WEB_SERVER_ASSETS_H_

#include <span>
#include <string_view>

namespace spar::web {

struct Asset {
  std::string_view name;
  std::string_view contents;
};

// The files of web/page/, and plotly.min.js.
std::span<const Asset> Assets();

}  // namespace spar::web

#endif  // SPAR_WEB_SERVER_ASSETS_H_
