#ifndef SPAR_LEARNER_NOTIFY_H_
#define SPAR_LEARNER_NOTIFY_H_

#include <functional>
#include <string_view>

namespace spar::learner {

// Tells the user of something that is not an error. Any thread may call it.
using Notify = std::function<void(std::string_view line)>;

}  // namespace spar::learner

#endif  // SPAR_LEARNER_NOTIFY_H_
