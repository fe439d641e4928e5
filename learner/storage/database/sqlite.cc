#include "learner/storage/database/sqlite.h"

#include <sqlite3.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/log/check.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"

namespace spar::learner {
namespace {

// Where a file's header says that it has a write-ahead log, with a 2. A
// database in memory cannot have one.
constexpr size_t kLogModeOffset = 18;

int Bind(sqlite3_stmt* statement, int index, const Sqlite::Value& value) {
  if (const auto* integer = std::get_if<int64_t>(&value)) {
    return sqlite3_bind_int64(statement, index, *integer);
  }
  if (const auto* real = std::get_if<double>(&value)) {
    // A script has no way to write any other.
    return std::isfinite(*real) ? sqlite3_bind_double(statement, index, *real)
                                : sqlite3_bind_null(statement, index);
  }
  const auto text = std::get<std::string_view>(value);
  return sqlite3_bind_text64(statement, index, text.data(), text.size(),
                             SQLITE_STATIC, SQLITE_UTF8);
}

}  // namespace

int64_t Sqlite::Row::Integer(int column) const {
  return sqlite3_column_int64(statement_, column);
}

double Sqlite::Row::Real(int column) const {
  return sqlite3_column_double(statement_, column);
}

std::string Sqlite::Row::Text(int column) const {
  const unsigned char* text = sqlite3_column_text(statement_, column);
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

void Sqlite::Closer::operator()(sqlite3* connection) const {
  sqlite3_close(connection);
}

absl::StatusOr<Sqlite> Sqlite::Connect(const Path& file, const Path& source) {
  sqlite3* connection = nullptr;
  const int code = sqlite3_open(file.c_str(), &connection);
  Sqlite database;
  database.source_ = source;
  database.connection_.reset(connection);
  if (code != SQLITE_OK) return database.Failure();
  return database;
}

absl::StatusOr<Sqlite> Sqlite::FromImage(std::string_view image,
                                         const Path& source) {
  SPAR_ASSIGN_OR_RETURN(Sqlite database, Connect(":memory:", source));
  sqlite3* const connection = database.connection_.get();
  auto* const copy =
      static_cast<unsigned char*>(sqlite3_malloc64(image.size() + 1));
  if (copy == nullptr) return absl::ErrnoToStatus(ENOMEM, source.string());
  std::ranges::copy(image, copy);
  if (image.size() > kLogModeOffset + 1)
    std::fill_n(copy + kLogModeOffset, 2, 1);
  if (sqlite3_deserialize(
          connection, "main", copy, std::ssize(image), std::ssize(image),
          SQLITE_DESERIALIZE_FREEONCLOSE | SQLITE_DESERIALIZE_RESIZEABLE) !=
      SQLITE_OK)
    return database.Failure();
  sqlite3_int64 limit = kMaxBytes;
  sqlite3_file_control(connection, "main", SQLITE_FCNTL_SIZE_LIMIT, &limit);
  // A script from a stranger's run must not reach any file.
  sqlite3_limit(connection, SQLITE_LIMIT_ATTACHED, 0);
  return database;
}

absl::StatusOr<Sqlite> Sqlite::FromFile(const Path& path) {
  SPAR_ASSIGN_OR_RETURN(const std::string image, ReadFile(path, kMaxBytes));
  for (const char* suffix : {"-journal", "-wal"}) {
    const auto journal = ReadFile(path.string() + suffix, kMaxBytes);
    if (absl::IsNotFound(journal.status())) continue;
    SPAR_RETURN_IF_ERROR(journal.status());
    // SQLite applies a journal by writing, so it gets copies.
    std::error_code ignored;
    std::string dir =
        std::filesystem::temp_directory_path(ignored) / "spar-XXXXXX";
    if (mkdtemp(dir.data()) == nullptr)
      return absl::ErrnoToStatus(errno, "cannot make " + dir);
    const absl::Cleanup remover = [&] {
      std::filesystem::remove_all(dir, ignored);
    };
    const Path copy = std::filesystem::absolute(dir) / "copy";
    SPAR_RETURN_IF_ERROR(WriteFileAtomically(copy, image));
    SPAR_RETURN_IF_ERROR(WriteFileAtomically(copy.string() + suffix, *journal));
    SPAR_ASSIGN_OR_RETURN(Sqlite recovered, Connect(copy, path));
    SPAR_RETURN_IF_ERROR(recovered.CheckIntegrity());
    return FromImage(recovered.Image(), path);
  }
  return FromImage(image, path);
}

std::string Sqlite::Image() const {
  sqlite3_int64 size = 0;
  unsigned char* const bytes =
      sqlite3_serialize(connection_.get(), "main", &size, 0);
  const absl::Cleanup freer = [bytes] { sqlite3_free(bytes); };
  CHECK(bytes != nullptr || size == 0) << "out of memory";
  return {bytes, bytes + size};
}

absl::Status Sqlite::Replay(const std::string& script) {
  return sqlite3_exec(connection_.get(), script.c_str(), nullptr, nullptr,
                      nullptr) == SQLITE_OK
             ? absl::OkStatus()
             : Failure();
}

absl::Status Sqlite::Run(std::string_view sql, Values values,
                         const RowVisitor& on_row) {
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
    if (code == SQLITE_DONE) break;
    if (code != SQLITE_ROW) return Failure();
    if (on_row) on_row(Row(statement));
  }
  if (hook_ && sqlite3_stmt_readonly(statement) == 0) {
    char* const expanded = sqlite3_expanded_sql(statement);
    CHECK(expanded != nullptr) << "out of memory";
    absl::StrAppend(&script_, expanded, ";\n");
    sqlite3_free(expanded);
  }
  if (script_.empty() || sqlite3_get_autocommit(connection_.get()) == 0)
    return absl::OkStatus();
  return hook_(*this, std::exchange(script_, {}));
}

absl::StatusOr<int64_t> Sqlite::Integer(std::string_view sql, Values values) {
  int64_t answer = 0;
  SPAR_RETURN_IF_ERROR(
      Run(sql, values, [&](const Row& row) { answer = row.Integer(0); }));
  return answer;
}

absl::StatusOr<std::string> Sqlite::Text(std::string_view sql) {
  std::string answer;
  SPAR_RETURN_IF_ERROR(
      Run(sql, {}, [&](const Row& row) { answer = row.Text(0); }));
  return answer;
}

absl::Status Sqlite::CheckIntegrity() {
  SPAR_ASSIGN_OR_RETURN(std::string answer, Text("PRAGMA integrity_check(1)"));
  if (answer == "ok") return absl::OkStatus();
  std::ranges::replace(answer, '\n', ' ');
  return absl::DataLossError(absl::StrCat(source_.string(), ": ", answer));
}

absl::Status Sqlite::Transact(const std::function<absl::Status()>& work) {
  SPAR_RETURN_IF_ERROR(Run("BEGIN"));
  absl::Status status = work();
  if (status.ok()) return Run("COMMIT");
  script_.clear();
  Run("ROLLBACK").IgnoreError();
  return status;
}

absl::Status Sqlite::Failure() const {
  const std::string message =
      absl::StrCat(source_.string(), ": ", sqlite3_errmsg(connection_.get()));
  const int code = sqlite3_errcode(connection_.get());
  // Our statements are sound, so a plain error means a table that is not.
  const bool damaged =
      code == SQLITE_NOTADB || code == SQLITE_CORRUPT || code == SQLITE_ERROR;
  return damaged ? absl::DataLossError(message) : absl::InternalError(message);
}

}  // namespace spar::learner
