#ifndef SPAR_ENGINE_GTP_MODULE_H_
#define SPAR_ENGINE_GTP_MODULE_H_

#include "engine/module.h"

namespace spar::engine {

EngineModule GoEngineModule();

}  // namespace spar::engine

#endif  // SPAR_ENGINE_GTP_MODULE_H_
