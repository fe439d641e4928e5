#ifndef SPAR_ENGINE_HUB_MODULE_H_
#define SPAR_ENGINE_HUB_MODULE_H_

#include "engine/module.h"

namespace spar::engine {

EngineModule DraughtsEngineModule();

}  // namespace spar::engine

#endif  // SPAR_ENGINE_HUB_MODULE_H_
