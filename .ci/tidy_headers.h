// What most files include. .ci/tidy precompiles it, which saves a third of
// clang-tidy's time. The compiler never reads it, and so still finds any
// include that a file lacks.

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <functional>
#include <iostream>
#include <map>
#include <ranges>
#include <stop_token>
#include <thread>

#include "absl/container/flat_hash_map.h"
#include "absl/log/check.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/synchronization/mutex.h"
#include "google/protobuf/generated_message_reflection.h"
#include "google/protobuf/message.h"
#include "google/protobuf/repeated_field.h"

#ifdef SPAR_FOR_TESTS
#include "gmock/gmock.h"
#include "rapidcheck.h"
#endif
