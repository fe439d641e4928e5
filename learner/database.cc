#include "learner/database.h"

#include <sqlite3.h>

#include <cerrno>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "learner/full_disk.h"

namespace spar {
namespace {

// How long each waits for the other's lock. A learner that gives up ends the
// run, so it outwaits a slow `spar verify` or a reader that has been suspended.
constexpr int kReaderBusyMilliseconds = 30'000;
constexpr int kLearnerBusyMilliseconds = 600'000;

int Bind(sqlite3_stmt* statement, int index, const Database::Value& value) {
  if (const auto* integer = std::get_if<int64_t>(&value)) {
    return sqlite3_bind_int64(statement, index, *integer);
  }
  if (const auto* real = std::get_if<double>(&value)) {
    return sqlite3_bind_double(statement, index, *real);
  }
  const auto text = std::get<std::string_view>(value);
  return sqlite3_bind_text64(statement, index, text.data(), text.size(),
                             SQLITE_STATIC, SQLITE_UTF8);
}

}  // namespace

int64_t Database::Row::Integer(int column) const {
  return sqlite3_column_int64(statement_, column);
}

double Database::Row::Real(int column) const {
  return sqlite3_column_double(statement_, column);
}

std::string Database::Row::Text(int column) const {
  const unsigned char* text = sqlite3_column_text(statement_, column);
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

void Database::Closer::operator()(sqlite3* connection) const {
  sqlite3_close(connection);
}

absl::StatusOr<Database> Database::Open(const Path& path, IfMissing if_missing,
                                        Access access) {
  // The path is absolute so that it cannot be a URI.
  sqlite3* connection = nullptr;
  const int code = sqlite3_open_v2(
      std::filesystem::absolute(path).c_str(), &connection,
      (access == Access::kReadOnly ? SQLITE_OPEN_READONLY
                                   : SQLITE_OPEN_READWRITE) |
          (if_missing == IfMissing::kCreate ? SQLITE_OPEN_CREATE : 0),
      nullptr);
  Database database;
  database.path_ = path;
  database.connection_.reset(connection);
  if (code != SQLITE_OK) return database.Failure();
  const bool is_learner = if_missing == IfMissing::kCreate;
  sqlite3_busy_timeout(connection, is_learner ? kLearnerBusyMilliseconds
                                              : kReaderBusyMilliseconds);
  // With less, a power cut can bring back the journal, and undo a commit.
  if (is_learner)
    SPAR_RETURN_IF_ERROR(database.Run("PRAGMA synchronous = EXTRA"));
  return database;
}

absl::Status Database::Run(std::string_view sql,
                           std::initializer_list<Value> values,
                           const std::function<void(const Row&)>& on_row) {
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(connection_.get(), sql.data(), sql.size(), &statement,
                         nullptr) != SQLITE_OK) {
    return Failure();
  }
  const absl::Cleanup finalizer = [statement] { sqlite3_finalize(statement); };
  int index = 0;
  for (const Value& value : values) {
    if (Bind(statement, ++index, value) != SQLITE_OK) return Failure();
  }
  while (true) {
    const int code = sqlite3_step(statement);
    if (code == SQLITE_DONE) return absl::OkStatus();
    if (code != SQLITE_ROW) return Failure();
    if (on_row) on_row(Row(statement));
  }
}

absl::StatusOr<bool> Database::HasTable(std::string_view name) {
  bool found = false;
  SPAR_RETURN_IF_ERROR(Run("SELECT 1 FROM sqlite_schema WHERE name = ?", {name},
                           [&](const Row&) { found = true; }));
  return found;
}

absl::Status Database::Transact(const std::function<absl::Status()>& work) {
  SPAR_RETURN_IF_ERROR(Run("BEGIN"));
  absl::Status status = work();
  if (status.ok()) status = Run("COMMIT");
  if (!status.ok()) Run("ROLLBACK").IgnoreError();
  return status;
}

absl::Status Database::Failure() const {
  const std::string message =
      absl::StrCat(path_.string(), ": ", sqlite3_errmsg(connection_.get()));
  const int code = sqlite3_errcode(connection_.get());
  const int error = sqlite3_system_errno(connection_.get());
  const std::string failure = "cannot write " + path_.string();
  if (code == SQLITE_FULL) return absl::ErrnoToStatus(ENOSPC, failure);
  if ((code == SQLITE_IOERR || code == SQLITE_CANTOPEN) && MeansNoRoom(error))
    return absl::ErrnoToStatus(error, failure);
  if (code == SQLITE_BUSY) {
    return absl::UnavailableError(
        absl::StrCat(message, " by another program; end its transaction"));
  }
  const bool bad_file = code == SQLITE_NOTADB || code == SQLITE_CORRUPT ||
                        code == SQLITE_CANTOPEN;
  return bad_file ? absl::FailedPreconditionError(message)
                  : absl::InternalError(message);
}

}  // namespace spar
