#ifndef SPAR_EXPORT_KATAGO_KATAGO_H_
#define SPAR_EXPORT_KATAGO_KATAGO_H_

#include <optional>
#include <string_view>

#include "absl/status/status.h"
#include "base/files.h"
#include "games/game.h"
#include "net/model/model.h"

namespace spar::exports {

// Writes a Go network as a KataGo model of version 8. As in KataGo, the name's
// ending selects the encoding: .bin, .txt, .bin.gz or .txt.gz.
//
// KataGo scales nothing by the board's size, so the file is for the model's own
// board, which the name inside it gives. For another, adapt the model first.
absl::Status ExportKataGo(const net::Model& trained, const Path& path);

// What the user must see to, if anything, for KataGo to play `game` with it.
std::optional<std::string_view> WarningForKataGo(const Game& game);

}  // namespace spar::exports

#endif  // SPAR_EXPORT_KATAGO_KATAGO_H_
