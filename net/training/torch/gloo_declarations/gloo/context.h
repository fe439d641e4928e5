#ifndef SPAR_NET_TRAINING_TORCH_GLOO_DECLARATIONS_GLOO_CONTEXT_H_
#define SPAR_NET_TRAINING_TORCH_GLOO_DECLARATIONS_GLOO_CONTEXT_H_

// LibTorch has Gloo built in, and ships c10d's header for it but not Gloo's
// own. This folder has the names that c10d's header needs in order to compile.
// Spar calls none of them, and c10d's classes hold them only by pointer.

#include <chrono>
#include <string>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming): the names are Gloo's.
namespace gloo {

class Context {
 public:
  void setTimeout(std::chrono::milliseconds timeout);
};

namespace transport {
class Device;
class UnboundBuffer {};
}  // namespace transport

namespace rendezvous {
class Store {
 public:
  virtual ~Store();
  virtual void set(const std::string& key, const std::vector<char>& data) = 0;
  virtual std::vector<char> get(const std::string& key) = 0;
  virtual void wait(const std::vector<std::string>& keys) = 0;
  virtual void wait(const std::vector<std::string>& keys,
                    const std::chrono::milliseconds& timeout) = 0;
};
}  // namespace rendezvous

}  // namespace gloo
// NOLINTEND(readability-identifier-naming)

#endif  // SPAR_NET_TRAINING_TORCH_GLOO_DECLARATIONS_GLOO_CONTEXT_H_
