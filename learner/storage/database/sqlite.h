#ifndef SPAR_LEARNER_STORAGE_DATABASE_SQLITE_H_
#define SPAR_LEARNER_STORAGE_DATABASE_SQLITE_H_

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "absl/status/statusor.h"
#include "base/files.h"

struct sqlite3;
struct sqlite3_stmt;

namespace spar::learner {

// An SQLite database in memory, with errors as statuses. Damage is kDataLoss.
// For one thread at a time.
class Sqlite {
 public:
  static constexpr int64_t kMaxBytes = 2'000'000'000;

  using Value = std::variant<int64_t, double, std::string_view>;
  using Values = std::initializer_list<Value>;
  // Gets the statements of a transaction, as a script for Replay.
  using CommitHook =
      std::function<absl::Status(Sqlite&, std::string_view script)>;

  // One row of a query's answer. NULL reads as 0 or as empty text.
  class Row {
   public:
    explicit Row(sqlite3_stmt* statement) : statement_(statement) {}

    int64_t Integer(int column) const;
    double Real(int column) const;
    std::string Text(int column) const;

   private:
    sqlite3_stmt* statement_;
  };

  using RowVisitor = std::function<void(const Row&)>;

  // From the bytes of an SQLite file, or of none. Errors name the `source`.
  static absl::StatusOr<Sqlite> FromImage(std::string_view image,
                                          const Path& source);
  // From a file, less what a killed writer left half done. It takes no lock,
  // and leaves the file as it is.
  static absl::StatusOr<Sqlite> FromFile(const Path& path);

  // The bytes of an SQLite file with these contents.
  std::string Image() const;

  void SetCommitHook(CommitHook hook) { hook_ = std::move(hook); }
  absl::Status Replay(const std::string& script);

  // Runs one statement, with the values in place of its question marks.
  absl::Status Run(std::string_view sql, Values values = {},
                   const RowVisitor& on_row = nullptr);
  // The same, for an answer of one value. With no row, it is as for NULL.
  absl::StatusOr<int64_t> Integer(std::string_view sql, Values values = {});
  absl::StatusOr<std::string> Text(std::string_view sql);

  absl::Status CheckIntegrity();
  const Path& source() const { return source_; }

  // Keeps all that `work` does or, if it fails, none of it.
  absl::Status Transact(const std::function<absl::Status()>& work);

 private:
  struct Closer {
    void operator()(sqlite3* connection) const;
  };

  static absl::StatusOr<Sqlite> Connect(const Path& file, const Path& source);
  absl::Status Failure() const;

  Path source_;
  std::unique_ptr<sqlite3, Closer> connection_;
  CommitHook hook_;
  std::string script_;  // Of the open transaction.
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_STORAGE_DATABASE_SQLITE_H_
