#include "learner/storage/database/database_file.h"

#include <sqlite3.h>

#include <fstream>
#include <map>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "learner/monitoring/run_status.h"
#include "learner/storage/audit.h"
#include "learner/storage/frame.h"
#include "tests/learner/open_database.h"
#include "tests/support/scratch_folder.h"

namespace spar::learner {
namespace {

// Another program's connection to a file.
class Notebook {
 public:
  explicit Notebook(const Path& path) {
    sqlite3_open(path.c_str(), &connection_);
  }
  Notebook(const Notebook&) = delete;
  Notebook& operator=(const Notebook&) = delete;
  ~Notebook() { sqlite3_close(connection_); }

  // The last value of the answer.
  std::string Ask(const char* sql) {
    std::string answer;
    const auto keep = [](void* into, int /*columns*/, char** values,
                         char** /*names*/) {
      *static_cast<std::string*>(into) = values[0];
      return 0;
    };
    EXPECT_EQ(sqlite3_exec(connection_, sql, keep, &answer, nullptr), SQLITE_OK)
        << sql;
    return answer;
  }

 private:
  sqlite3* connection_ = nullptr;
};

class DatabaseFile : public testing::Test {
 protected:
  static void Add(RunDatabase& database, const std::string& setting) {
    Must(database.AddStart({}, "", {&setting, 1}, {}));
  }
  std::vector<std::string> Stored() const {
    return Must(Must(RunDatabase::Read(folder_))->Settings());
  }
  std::map<Path, std::string> Files() const {
    std::map<Path, std::string> files;
    for (const auto& file :
         std::filesystem::recursive_directory_iterator(folder_.dir))
      files[file.path()] = ReadFile(file.path(), 1 << 24).value_or("");
    return files;
  }

  ScratchFolder scratch_;
  RunFolder folder_ = {scratch_ / "run"};
};

TEST_F(DatabaseFile, AnOpenTransactionOnRunDbHoldsNothingUp) {
  auto database = OpenDatabaseIn(folder_);
  Notebook notebook(folder_.database());
  EXPECT_EQ(notebook.Ask("BEGIN EXCLUSIVE; SELECT count(*) FROM settings"),
            "0");
  Add(*database, "a=1");
  EXPECT_THAT(Stored(), testing::ElementsAre("a=1"));
  database.reset();
  EXPECT_EQ(notebook.Ask("SELECT count(*) FROM settings"), "0");
  EXPECT_EQ(Notebook(folder_.database()).Ask("SELECT setting FROM settings"),
            "a=1");
}

TEST_F(DatabaseFile, ACrashAnywhereInTheLogLeavesWholeChangesInOrder) {
  const std::vector<std::string> settings = {"a='); DROP TABLE run; --",
                                             "b=\xFF\n", "c=?1"};
  const auto database = OpenDatabaseIn(folder_);
  for (const std::string& setting : settings) Add(*database, setting);
  ASSERT_EQ(Stored(), settings);
  const std::string log = Must(ReadFile(folder_.database_log(), 1 << 20));
  const size_t image = FindFrames(log).frames.at(0).body.size() + 12;
  for (size_t size = image; size < log.size(); size += 7) {
    std::ofstream(folder_.database_log()) << log.substr(0, size);
    const std::vector<std::string> stored = Stored();
    EXPECT_LT(stored.size(), settings.size());
    EXPECT_THAT(stored,
                testing::ElementsAreArray(settings.data(), stored.size()));
  }
}

TEST_F(DatabaseFile, ALogCannotWriteToAnotherFile) {
  OpenDatabaseIn(folder_);
  const Path other = scratch_ / "other";
  std::ofstream(folder_.database_log(), std::ios::app)
      << EncodeFrame("VACUUM INTO '" + other.string() + "'");
  EXPECT_TRUE(absl::IsDataLoss(ReadDatabaseLog(folder_).status()));
  EXPECT_FALSE(std::filesystem::exists(other));
}

// The copy is what a node that cannot see the writer's locks would find.
TEST_F(DatabaseFile, ReadersSeePastAHalfDoneTransactionAndLeaveItAlone) {
  constexpr auto kAll = std::filesystem::copy_options::recursive;
  std::filesystem::copy("tests/learner/fixtures/run-v1", scratch_ / "live",
                        kAll);
  Notebook writer(scratch_ / "live/run.db");
  writer.Ask(R"(PRAGMA cache_size = 1; BEGIN; DELETE FROM models;
                INSERT INTO settings VALUES (0, 0, zeroblob(1000000)))");
  std::filesystem::copy(scratch_ / "live", folder_.dir, kAll);
  const auto before = Files();
  ASSERT_GT(before.at(folder_.database()).size(), 500'000);
  EXPECT_EQ(Must(ReadRunStatus(folder_)).promotions(), 1);
  EXPECT_THAT(Must(AuditRun(folder_, {})).problems, testing::IsEmpty());
  EXPECT_TRUE(Files() == before);

  OpenDatabaseIn(folder_);
  EXPECT_FALSE(Files().contains(folder_.dir / "run.db-journal"));
  EXPECT_EQ(Notebook(folder_.database()).Ask("SELECT count(*) FROM models"),
            "2");
}

}  // namespace
}  // namespace spar::learner
