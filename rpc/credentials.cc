#include "rpc/credentials.h"

#include <fcntl.h>
#include <openssl/crypto.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/plain_text.h"
#include "base/status.h"
#include "rpc/certificates.h"

namespace spar::rpc {
namespace {

// gRPC's threads outlive main, and may be in a TLS handshake or teardown while
// OpenSSL would free its state. Only OpenSSL's first use can call that off.
[[gnu::constructor]] void KeepOpenSslThroughExit() {
  OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, nullptr);
}

constexpr int kMaxCredentialBytes = 64 << 10;
constexpr size_t kMinTokenBytes = 16;
constexpr size_t kMaxTokenBytes = 1024;

struct CredentialFile {
  const char* name;
  std::string Credentials::* contents;
  mode_t mode;
  bool for_workers;
};

// In the order of writing: a script that finds the token has them all.
constexpr std::array<CredentialFile, 4> kCredentialFiles = {{
    {"ca.pem", &Credentials::authority, 0644, true},
    {"learner.pem", &Credentials::certificate, 0644, false},
    {"learner.key", &Credentials::key, 0600, false},
    {"token", &Credentials::token, 0600, true},
}};

absl::Status CheckToken(std::string_view token) {
  if (token.size() >= kMinTokenBytes && token.size() <= kMaxTokenBytes &&
      std::ranges::all_of(token, absl::ascii_isgraph)) {
    return absl::OkStatus();
  }
  return BadInput("token must be one word of ", kMinTokenBytes, " to ",
                  kMaxTokenBytes, " ASCII characters");
}

absl::StatusOr<Credentials> ReadAndCheck(const Path& dir,
                                         Credentials::Holder holder) {
  const bool learner = holder == Credentials::Holder::kLearner;
  Credentials credentials;
  for (const CredentialFile& file : kCredentialFiles) {
    if (!learner && !file.for_workers) continue;
    const auto text = ReadFile(dir / file.name, kMaxCredentialBytes);
    if (absl::IsNotFound(text.status()))
      return BadInput(file.name, " is missing");
    SPAR_RETURN_IF_ERROR(text.status());
    credentials.*file.contents = TrimPlainText(*text);
  }
  SPAR_RETURN_IF_ERROR(CheckToken(credentials.token));
  SPAR_RETURN_IF_ERROR(CheckCertificates(credentials, holder, absl::Now()));
  return credentials;
}

// The file has its mode from the start, so a secret is never open to others.
absl::Status WriteNewFile(const Path& path, std::string_view text,
                          mode_t mode) {
  const int file =
      open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (file < 0)
    return absl::ErrnoToStatus(errno, "cannot make " + path.string());
  const absl::Cleanup closer = [file] { close(file); };
  errno = ENOSPC;  // A short write sets none.
  if (write(file, text.data(), text.size()) == std::ssize(text) &&
      fsync(file) == 0) {
    return absl::OkStatus();
  }
  const int error = errno;
  unlink(path.c_str());
  return absl::ErrnoToStatus(error, "cannot write " + path.string());
}

absl::Status WriteCredentials(const Path& dir, const Credentials& credentials) {
  std::error_code error;
  const bool made = std::filesystem::create_directories(dir, error);
  if (made)
    std::filesystem::permissions(dir, std::filesystem::perms::owner_all, error);
  if (error)
    return BadInput("cannot make ", dir.string(), ": ", error.message());
  if (made) SPAR_RETURN_IF_ERROR(WriteNewFile(dir / ".gitignore", "*\n", 0644));
  for (size_t i = 0; i < kCredentialFiles.size(); ++i) {
    const CredentialFile& file = kCredentialFiles[i];
    const std::string text = absl::StrCat(
        absl::StripAsciiWhitespace(credentials.*file.contents), "\n");
    absl::Status status = WriteNewFile(dir / file.name, text, file.mode);
    if (status.ok()) continue;
    while (i > 0) unlink((dir / kCredentialFiles[--i].name).c_str());
    return status;
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Credentials> ReadCredentials(const Path& dir,
                                            Credentials::Holder holder) {
  absl::StatusOr<Credentials> credentials = ReadAndCheck(dir, holder);
  if (credentials.ok()) return credentials;
  return BadInput("the credentials in ", dir.string(), ": ",
                  credentials.status().message(),
                  "; `spar credentials` makes a set in a new folder");
}

absl::StatusOr<bool> EnsureCredentials(const Path& dir) {
  const auto exists = [&dir](const CredentialFile& file) {
    std::error_code ignored;
    return std::filesystem::exists(dir / file.name, ignored);
  };
  if (std::ranges::any_of(kCredentialFiles, exists)) {
    SPAR_RETURN_IF_ERROR(
        ReadCredentials(dir, Credentials::Holder::kLearner).status());
    return false;
  }
  SPAR_ASSIGN_OR_RETURN(const Credentials made, NewCredentials(absl::Now()));
  SPAR_RETURN_IF_ERROR(WriteCredentials(dir, made));
  return true;
}

}  // namespace spar::rpc
