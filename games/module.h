#ifndef SPAR_GAMES_MODULE_H_
#define SPAR_GAMES_MODULE_H_

#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "games/formats/sgf.h"
#include "games/game.h"
#include "games/record.h"

// A game is a folder of games/, whose module is listed in games/registry.cc.
// Only its rules and its name are required:
//
//   Part             Where                  If it is left out
//   rules, encoding  State and Game
//   names, options   GameModule
//   exact results    State::ExactResult,    only a finished game is exact
//                    Game::endgame_tables
//   board            State::view            its diagram, and a button per move
//   writing records  Game::FormatRecord,    generic SGF
//                    Game::record_format
//   reading records  GameModule             generic SGF
//   config           NAME.txtpb, in its     one that suits its size and length
//                    folder or in configs/

namespace spar {

// What must be known of a game before there is a Game to ask.
struct GameModule {
  // Each Game::family that it makes. A game's name is its family, and then any
  // size or options, which do not begin with a letter.
  std::vector<std::string_view> families;
  // Takes any such name, and refuses a bad one with the cause.
  std::function<absl::StatusOr<std::shared_ptr<const Game>>(std::string_view)>
      make;
  // As shown to someone who mistyped one. By default, the families.
  std::string_view names = {};
  // Names that between them use every rule, and that tests play at random. By
  // default, the families.
  std::vector<std::string_view> examples = {};

  // One for each of its file formats but SGF.
  std::vector<RecordReader> readers = {};
  // For a game that has a number in SGF, where a file may mix games.
  struct {
    std::string_view title;   // Such as "Go".
    std::string_view number;  // The value of GM.
    std::function<absl::StatusOr<Record>(std::string_view file, const SgfGame&,
                                         const RecordOptions&)>
        read;
  } sgf = {};
};

// The built-in modules, and then those that were added.
std::span<const GameModule> GameModules();

// For a game from outside games/. No other thread may be using any game.
void AddGameModule(GameModule module);

}  // namespace spar

#endif  // SPAR_GAMES_MODULE_H_
