#ifndef SPAR_ENGINE_GNUBG_MODULE_H_
#define SPAR_ENGINE_GNUBG_MODULE_H_

#include "engine/module.h"

namespace spar::engine {

EngineModule BackgammonEngineModule();

}  // namespace spar::engine

#endif  // SPAR_ENGINE_GNUBG_MODULE_H_
