// The packaged Abseil is not instrumented, so the thread sanitizer cannot see
// its locks. These stand in front of its functions, and announce each call.

#include <dlfcn.h>
#include <sanitizer/tsan_interface.h>

#include "absl/synchronization/mutex.h"

namespace absl {
ABSL_NAMESPACE_BEGIN
namespace {

using synchronization_internal::KernelTimeout;

// Abseil's own definition of the calling function.
template <typename Signature>
[[gnu::noinline]] Signature* Original() {
  Dl_info caller;
  dladdr(__builtin_return_address(0), &caller);
  return reinterpret_cast<Signature*>(dlsym(RTLD_NEXT, caller.dli_sname));
}

// Abseil's functions call each other, and only the outermost call counts.
thread_local int depth = 0;

// Spans a call that gives up `released` at its start and holds `acquired` at
// its end. Either may be null. The sanitizer ignores what happens within, such
// as one thread trying the conditions that others wait for.
class Announcement {
 public:
  Announcement(Mutex* released, Mutex* acquired)
      : released_(released), acquired_(acquired) {
    if (depth++ > 0) return;
    if (released_ != nullptr) __tsan_mutex_pre_unlock(released_, 0);
    if (acquired_ != nullptr) __tsan_mutex_pre_lock(acquired_, 0);
  }
  ~Announcement() {
    if (--depth > 0) return;
    if (released_ != nullptr) __tsan_mutex_post_unlock(released_, 0);
    if (acquired_ != nullptr) __tsan_mutex_post_lock(acquired_, 0, 0);
  }

 private:
  Mutex* released_;
  Mutex* acquired_;
};

}  // namespace

#ifdef ABSL_HAVE_THREAD_SANITIZER
// Only an instrumented Abseil has this.
void Mutex::Dtor() { __tsan_mutex_destroy(this, 0); }
#endif

void Mutex::lock() {
  static auto* const original = Original<void(Mutex*)>();
  const Announcement announcement(nullptr, this);
  original(this);
}

void Mutex::unlock() {
  static auto* const original = Original<void(Mutex*)>();
  const Announcement announcement(this, nullptr);
  original(this);
}

bool Mutex::LockWhenCommon(const Condition& cond, KernelTimeout t, bool write) {
  static auto* const original =
      Original<bool(Mutex*, const Condition&, KernelTimeout, bool)>();
  const Announcement announcement(nullptr, this);
  return original(this, cond, t, write);
}

bool Mutex::AwaitCommon(const Condition& cond, KernelTimeout t) {
  static auto* const original =
      Original<bool(Mutex*, const Condition&, KernelTimeout)>();
  const Announcement announcement(this, this);
  return original(this, cond, t);
}

bool CondVar::WaitCommon(Mutex* mutex, KernelTimeout t) {
  static auto* const original =
      Original<bool(CondVar*, Mutex*, KernelTimeout)>();
  const Announcement announcement(mutex, mutex);
  return original(this, mutex, t);
}

ABSL_NAMESPACE_END
}  // namespace absl
