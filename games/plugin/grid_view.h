#ifndef SPAR_GAMES_PLUGIN_GRID_VIEW_H_
#define SPAR_GAMES_PLUGIN_GRID_VIEW_H_

#include <string>

#include "games/board_view.h"
#include "games/plugin/plugin_state.h"

// How a plug-in's game looks: pieces on a grid, and a caption. Whatever the
// plug-in does not draw itself is read from the network's inputs.
namespace spar::plugin {

const BoardView& GridView();

std::string DiagramOf(const PluginState& state);

}  // namespace spar::plugin

#endif  // SPAR_GAMES_PLUGIN_GRID_VIEW_H_
