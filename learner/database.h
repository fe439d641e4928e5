#ifndef SPAR_LEARNER_DATABASE_H_
#define SPAR_LEARNER_DATABASE_H_

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <variant>

#include "absl/status/statusor.h"
#include "base/files.h"

struct sqlite3;
struct sqlite3_stmt;

namespace spar {

// An SQLite file, with errors as statuses. For one thread at a time.
class Database {
 public:
  enum class IfMissing : uint8_t { kCreate, kFail };
  enum class Access : uint8_t { kWritable, kReadOnly };
  using Value = std::variant<int64_t, double, std::string_view>;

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

  // Only a writable one can undo what a killed writer left half done. Until
  // that is undone, a read-only one fails.
  static absl::StatusOr<Database> Open(const Path& path, IfMissing if_missing,
                                       Access access = Access::kWritable);

  // Runs one statement, with the values in place of its question marks.
  absl::Status Run(std::string_view sql,
                   std::initializer_list<Value> values = {},
                   const std::function<void(const Row&)>& on_row = nullptr);

  absl::StatusOr<bool> HasTable(std::string_view name);

  // Keeps all that `work` does or, if it fails, none of it.
  absl::Status Transact(const std::function<absl::Status()>& work);

 private:
  struct Closer {
    void operator()(sqlite3* connection) const;
  };

  absl::Status Failure() const;

  Path path_;
  std::unique_ptr<sqlite3, Closer> connection_;
};

}  // namespace spar

#endif  // SPAR_LEARNER_DATABASE_H_
