#include "games/plugin/loader.h"

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>
#include <map>
#include <system_error>
#include <utility>

#include "absl/base/no_destructor.h"
#include "absl/base/thread_annotations.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/synchronization/mutex.h"
#include "base/status.h"
#include "games/excerpt.h"
#include "games/plugin/plugin_game.h"
#include "games/plugin/spec.h"
#include "games/registry.h"

namespace spar::plugin {
namespace {

struct Plugin {
  std::shared_ptr<const Game> game;
  Path library;
  const spar_game* rules = nullptr;
  bool on_game_path = false;
};

absl::StatusOr<Plugin> OpenLibrary(const Path& given) {
  std::error_code error;
  const Path library =
      std::filesystem::absolute(given, error).lexically_normal();
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) return BadInput("cannot load the game: ", dlerror());
  const auto refuse = [&](std::string_view cause) {
    return BadInput(given.string(), ": ", cause);
  };
  const auto entry =
      reinterpret_cast<decltype(&spar_game_1)>(dlsym(handle, "spar_game_1"));
  const spar_game* rules = entry != nullptr ? entry() : nullptr;
  if (rules == nullptr) {
    return refuse(
        "it holds no game for version 1 of Spar's interface; end its source "
        "with SPAR_GAME(Class), and build it with this Spar's spar/game.h");
  }
  absl::StatusOr<std::shared_ptr<const Game>> game = MakePluginGame(*rules);
  if (!game.ok()) return refuse(game.status().message());
  if (IsBuiltInGame(rules->name))
    return refuse(absl::StrCat(rules->name, " is the name of a built-in game"));
  return Plugin{*std::move(game), library, rules};
}

class Plugins {
 public:
  static Plugins& Loaded() {
    static absl::NoDestructor<Plugins> plugins;
    return *plugins;
  }

  absl::StatusOr<std::string> Load(const Path& library, bool on_game_path) {
    SPAR_ASSIGN_OR_RETURN(Plugin plugin, OpenLibrary(library));
    plugin.on_game_path = on_game_path;
    std::string name = plugin.game->name();
    const absl::MutexLock lock(mutex_);
    const Plugin& kept = by_name_.emplace(name, plugin).first->second;
    if (kept.rules == plugin.rules) return name;
    return BadInput(kept.library.string(), " and ", plugin.library.string(),
                    " both hold a game called ", name);
  }

  std::optional<Plugin> Find(std::string_view name) const {
    const absl::MutexLock lock(mutex_);
    const auto found = by_name_.find(name);
    return found == by_name_.end() ? std::nullopt
                                   : std::optional(found->second);
  }

 private:
  mutable absl::Mutex mutex_;
  std::map<std::string, Plugin, std::less<>> by_name_ ABSL_GUARDED_BY(mutex_);
};

// Each entry is a library, or a folder that may hold NAME.so. Unlike on PATH,
// an empty one does not stand for the working folder.
absl::StatusOr<std::optional<Plugin>> SearchGamePath(const std::string& name) {
  Plugins& plugins = Plugins::Loaded();
  // NOLINTNEXTLINE(concurrency-mt-unsafe)
  const char* entries = std::getenv("SPAR_GAME_PATH");
  for (const std::string_view entry : absl::StrSplit(
           entries != nullptr ? entries : "", ':', absl::SkipEmpty())) {
    if (plugins.Find(name)) break;
    const bool folder = !IsPluginPath(entry);
    const Path library = folder ? Path(entry) / (name + ".so") : Path(entry);
    if (std::error_code absent; !std::filesystem::exists(library, absent))
      continue;
    SPAR_ASSIGN_OR_RETURN(const std::string held,
                          plugins.Load(library, /*on_game_path=*/true));
    if (folder && held != name)
      return BadInput(library.string(), " holds the game ", held, ", not ",
                      name);
  }
  return plugins.Find(name);
}

absl::Status CheckFingerprint(const Plugin& plugin, std::string_view name) {
  const std::string own = plugin.game->trained_as();
  if (name == own) return absl::OkStatus();
  const size_t rules_end = own.rfind('-');
  const size_t rules_begin = own.rfind('=');
  if (name.substr(0, rules_begin) != own.substr(0, rules_begin))
    return BadInput("game '", Excerpt(name), "': a plug-in takes no options");
  return BadInput(plugin.library.string(), " has ",
                  name.substr(0, rules_end) != own.substr(0, rules_end)
                      ? "other rules"
                      : "another encoding",
                  " than ", Excerpt(name),
                  " was trained with; use the library as it was, or "
                  "start a new run");
}

}  // namespace

absl::StatusOr<std::string> LoadPlugin(const Path& library) {
  return Plugins::Loaded().Load(library, /*on_game_path=*/false);
}

std::optional<Path> PathGivenFor(std::string_view family) {
  const std::optional<Plugin> plugin = Plugins::Loaded().Find(family);
  if (!plugin || plugin->on_game_path) return std::nullopt;
  return plugin->library;
}

std::optional<std::vector<std::string_view>> OptionalMembersOf(
    std::string_view family) {
  const std::optional<Plugin> plugin = Plugins::Loaded().Find(family);
  if (!plugin) return std::nullopt;
  std::vector<std::string_view> names;
  const auto note = [&](std::string_view name, auto member) {
    if (plugin->rules->*member != nullptr) names.push_back(name);
  };
  note("PolicyIndex", &spar_game::policy_index);
  note("Chance", &spar_game::chance);
  note("Solve", &spar_game::solve);
  note("Piece", &spar_game::piece);
  note("Step", &spar_game::step);
  note("Caption", &spar_game::caption);
  note("Diagram", &spar_game::diagram);
  note("Opening", &spar_game::opening);
  note("WriteRecord", &spar_game::write_record);
  note("Answer", &spar_game::answer);
  return names;
}

absl::StatusOr<std::shared_ptr<const Game>> FindPlugin(std::string_view name) {
  const std::string family(name.substr(0, name.find(',')));
  if (!CheckGameName(family).ok()) return nullptr;
  SPAR_ASSIGN_OR_RETURN(const std::optional<Plugin> plugin,
                        SearchGamePath(family));
  if (!plugin && absl::StrContains(name, ",fingerprint=")) {
    return BadInput(family, " is a plug-in; add ", family,
                    ".so, or its folder, to SPAR_GAME_PATH");
  }
  if (!plugin) return nullptr;
  if (name != family) SPAR_RETURN_IF_ERROR(CheckFingerprint(*plugin, name));
  return plugin->game;
}

}  // namespace spar::plugin
