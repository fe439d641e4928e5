#include "learner/storage/run_lock.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <ctime>
#include <map>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/crc/crc32c.h"
#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "base/clock.h"
#include "base/host.h"
#include "base/status.h"
#include "learner/storage/file_system.h"

namespace spar::learner {
namespace {

constexpr int kRenewalsPerLease = 15;
constexpr int64_t kMaxProcBytes = 4096;

// Unlike the steady clock, it counts the time for which the machine slept.
absl::Duration SinceBoot() {
  timespec time = {};
  clock_gettime(CLOCK_BOOTTIME, &time);
  return absl::DurationFromTimespec(time);
}

struct flock WholeFile() {
  struct flock range = {};
  range.l_type = F_WRLCK;
  range.l_whence = SEEK_SET;
  return range;
}

// The same for all processes that share their process IDs, until a reboot.
std::string ProcessSpace() {
  std::error_code ignored;
  return absl::StrCat(absl::ComputeCrc32c(absl::StrCat(
      ReadFile("/proc/sys/kernel/random/boot_id", kMaxProcBytes).value_or(""),
      std::filesystem::read_symlink("/proc/self/ns/pid", ignored).string())));
}

// It tells a process from a later one with its ID. Empty if it is not running,
// or is hidden from us.
std::string StartTimeOf(const std::string& process) {
  constexpr size_t kStartTimeField = 20;  // Counted from the end of its name.
  const std::string stat =
      ReadFile("/proc/" + process + "/stat", kMaxProcBytes).value_or(")");
  const std::vector<std::string> fields =
      absl::StrSplit(stat.substr(stat.rfind(')')), ' ');
  return fields.size() > kStartTimeField && fields[1] != "Z"
             ? fields[kStartTimeField]
             : "";
}

// A file named lock.SPACE.PROCESS.START.HOST.
struct RunLease {
  enum class Holder : uint8_t { kRunning, kDead, kOutOfSight };

  Path path;
  Holder holder = Holder::kOutOfSight;
  std::string who;
  absl::Time renewed;  // By the file server's clock.
};

std::optional<RunLease> ReadLease(const Path& path) {
  const std::vector<std::string> parts =
      absl::StrSplit(path.filename().string(), absl::MaxSplits('.', 4));
  if (parts.size() != 5 || parts[0] != "lock") return std::nullopt;
  // Only opening it makes NFS ask the server. Another user's may not open.
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file >= 0) close(file);
  struct stat facts = {};
  if (stat(path.c_str(), &facts) != 0) return std::nullopt;
  RunLease lease = {.path = path,
                    .who = absl::StrCat("process ", parts[2], " on ", parts[4]),
                    .renewed = absl::TimeFromTimespec(facts.st_mtim)};
  if (parts[1] != ProcessSpace()) return lease;
  if (StartTimeOf(parts[2]) == parts[3]) {
    lease.holder = RunLease::Holder::kRunning;
  } else if (facts.st_uid == geteuid()) {
    lease.holder = RunLease::Holder::kDead;
  }
  return lease;
}

absl::StatusOr<std::vector<RunLease>> LeasesIn(const RunFolder& folder) {
  SPAR_ASSIGN_OR_RETURN(const auto names, FileSystem::Real().List(folder.dir));
  std::vector<RunLease> leases;
  for (const std::string& name : names) {
    if (auto lease = ReadLease(folder.dir / name))
      leases.push_back(*std::move(lease));
  }
  return leases;
}

absl::Status InUse(const RunFolder& folder, const RunLease& lease) {
  return absl::FailedPreconditionError(
      absl::StrFormat("%s is in use by a running learner (%s); stop that one, "
                      "or choose another --dir",
                      folder.dir.string(), lease.who));
}

}  // namespace

RunLock::RunLock(RunFolder folder, Notify notify, LockTiming timing)
    : folder_(std::move(folder)), notify_(std::move(notify)), timing_(timing) {}

RunLock::~RunLock() {
  renewer_ = {};
  if (!lease_.empty()) unlink(lease_.c_str());
  if (descriptor_ >= 0) close(descriptor_);
}

absl::StatusOr<std::unique_ptr<RunLock>> RunLock::Take(
    const RunFolder& folder, const Notify& notify, const std::stop_token& stop,
    const LockTiming& timing) {
  SPAR_RETURN_IF_ERROR(folder.Make());
  auto lock = absl::WrapUnique(new RunLock(folder, notify, timing));
  lock->descriptor_ =
      open(folder.lock().c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (lock->descriptor_ < 0)
    return absl::ErrnoToStatus(errno, "cannot lock " + folder.lock().string());
  SPAR_RETURN_IF_ERROR(lock->Acquire(stop));
  SPAR_RETURN_IF_ERROR(folder.Tidy());
  return lock;
}

bool RunLock::IsLockedByAnother() const {
  struct flock range = WholeFile();
  return fcntl(descriptor_, F_OFD_SETLK, &range) != 0 &&
         (errno == EAGAIN || errno == EACCES);
}

// Each learner makes its lease before it looks for others, so of two that start
// together at least one sees the other.
absl::Status RunLock::Acquire(const std::stop_token& stop) {
  struct Sighting {
    absl::Time renewed;
    absl::Duration when;
  };
  std::map<Path, Sighting> first_seen;
  const absl::Duration began = SinceBoot();
  for (int round = 0;; ++round) {
    const bool taken = IsLockedByAnother();
    if (!taken && lease_.empty()) SPAR_RETURN_IF_ERROR(BeginLease());
    SPAR_ASSIGN_OR_RETURN(const auto leases, LeasesIn(folder_));
    bool waiting = taken;
    for (const RunLease& lease : leases) {
      if (lease.path == lease_) continue;
      const Sighting first =
          first_seen.try_emplace(lease.path, lease.renewed, SinceBoot())
              .first->second;
      if (lease.renewed != first.renewed ||
          (taken && lease.holder == RunLease::Holder::kRunning))
        return InUse(folder_, lease);
      if (taken || (lease.holder != RunLease::Holder::kDead &&
                    SinceBoot() - first.when < timing_.lease)) {
        waiting = true;
      } else if (unlink(lease.path.c_str()) != 0 && errno != ENOENT) {
        return absl::ErrnoToStatus(errno,
                                   "cannot delete " + lease.path.string());
      }
    }
    if (!waiting) return absl::OkStatus();
    if (taken && SinceBoot() - began > timing_.timeout) {
      return absl::UnavailableError(
          absl::StrCat(folder_.lock().string(), " is still locked after ",
                       absl::FormatDuration(timing_.timeout),
                       "; if no learner is running there, delete that file"));
    }
    if (round == 0) {
      notify_(absl::StrCat(
          "another learner had ", folder_.dir.string(), "; waiting for up to ",
          absl::FormatDuration(taken ? timing_.timeout : timing_.lease),
          " to see that it is gone"));
    }
    if (!SleepFor(timing_.lease / kRenewalsPerLease / 4, stop))
      return absl::CancelledError("stopped while waiting for the run's lock");
  }
}

absl::Status RunLock::BeginLease() {
  const Path path =
      absl::StrCat(folder_.lock().string(), ".", ProcessSpace(), ".", getpid(),
                   ".", StartTimeOf("self"), ".", HostName());
  const absl::MutexLock lock(mutex_);
  renewed_ = SinceBoot();
  // It takes no room, so that a learner can start on a full disk.
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  if (file < 0)
    return absl::ErrnoToStatus(errno, "cannot write " + path.string());
  close(file);
  lease_ = path;
  renewer_ = std::jthread([this](const std::stop_token& stop) {
    while (SleepFor(timing_.lease / kRenewalsPerLease / 2, stop)) Confirm();
  });
  return absl::OkStatus();
}

void RunLock::Confirm() {
  const absl::MutexLock lock(mutex_);
  const absl::Duration now = SinceBoot();
  if (now - renewed_ < timing_.lease / kRenewalsPerLease) return;
  if (utimensat(AT_FDCWD, lease_.c_str(), nullptr, 0) == 0) {
    renewed_ = now;
    return;
  }
  const int error = errno;
  // A passing fault does no harm while the lease has time to run.
  if (error != ENOENT && error != ESTALE && now - renewed_ < timing_.lease / 2)
    return;
  notify_(absl::StrCat(
      "error: cannot renew ", lease_.string(), ": ",
      std::generic_category().message(error),
      "; another learner may have the run, so this one ends without writing"));
  std::_Exit(EXIT_FAILURE);
}

bool RunLock::IsHeld(const RunFolder& folder) {
  const auto is_live = [](const RunLease& lease) {
    return lease.holder != RunLease::Holder::kDead &&
           absl::Now() - lease.renewed < LockTiming().lease;
  };
  if (std::ranges::any_of(LeasesIn(folder).value_or(std::vector<RunLease>()),
                          is_live))
    return true;
  const int file = open(folder.lock().c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  const absl::Cleanup closer = [file] { close(file); };
  struct flock range = WholeFile();
  return fcntl(file, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

}  // namespace spar::learner
