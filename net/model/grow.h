#ifndef SPAR_NET_MODEL_GROW_H_
#define SPAR_NET_MODEL_GROW_H_

#include "absl/status/statusor.h"
#include "base/random.h"
#include "net/model/architecture.h"
#include "net/model/model.h"

namespace spar::net {

// A larger network that computes the same function. Its new units have random
// inputs and feed nothing old, until training finds a use for them. No size may
// shrink, and `pool_every` may not change.
absl::StatusOr<Model> GrowModel(const Model& model, const Architecture& larger,
                                Random& random);

}  // namespace spar::net

#endif  // SPAR_NET_MODEL_GROW_H_
