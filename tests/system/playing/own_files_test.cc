// No command harms a file that it was pointed at by mistake.

#include <filesystem>
#include <map>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/system/process.h"

namespace spar {
namespace {

class SystemOwnFiles : public testing::Test {
 protected:
  SystemOwnFiles() {
    OutputOf(folder_, {"train", "go5", "--dir", "run", "--until-games", "20",
                       "--threads", "1", "--set", "gate.rule=OFF"});
    std::filesystem::copy("models/go9.safetensors", folder_ / "net");
    folder_.Write("game.sgf", "(;SZ[5];B[cc];W[bb])");
  }

  // The line calls the program `spar`.
  Finished Shell(const std::string& line) const {
    return Process(folder_.path(), "/bin/sh",
                   {"-c", "spar() { \"$0\" \"$@\"; }; " + line, SparBinary()})
        .Wait();
  }

  std::map<Path, std::string> Files() const {
    std::map<Path, std::string> files;
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(folder_.path())) {
      if (entry.path().string().find(".cache") != std::string::npos) continue;
      files[entry.path()] = ReadFile(entry.path(), 1 << 26).value_or("");
    }
    return files;
  }

  // Every way to name an output, with OUT for the name.
  void ExpectAllRefuse(const std::string& name) const {
    const auto before = Files();
    for (const char* command : {
             "spar analyse net game.sgf --visits 1 --out OUT",
             "spar export net --format onnx --out OUT",
             "spar export net --vectors OUT --count 1",
             "spar export-data run --out OUT",
             "spar bench go5 --network 1x16 --seconds 0.001 --save OUT",
             "spar match go5 random random --games 2 --records OUT",
             "spar credentials OUT",
             "spar learner go5 --minutes 0.001 --dir OUT",
             "echo printsgf OUT | spar engine net",
             "echo printsgf OUT | \"$0-engine\" net",
             "echo save OUT | spar play net",
         }) {
      const std::string line = absl::StrReplaceAll(command, {{"OUT", name}});
      const Finished finished = Shell(line);
      EXPECT_THAT(finished.output + finished.errors, testing::HasSubstr(name))
          << line;
      ASSERT_TRUE(Files() == before) << line;
    }
  }

  ScratchFolder folder_;
};

TEST_F(SystemOwnFiles, AModelIsSafeUnderAnyName) {
  ASSERT_EQ(Shell("ln net hard.sgf && ln -s net soft.onnx").exit_status, 0);
  for (const char* name : {"net", "hard.sgf", "soft.onnx"})
    ExpectAllRefuse(name);
}

TEST_F(SystemOwnFiles, ARunsFilesAreSafeAndSoAreTheNamesThatItWillNeed) {
  ASSERT_EQ(
      Shell("ln run/lock hard.sgf && ln -s run/address soft.onnx").exit_status,
      0);
  for (const char* name :
       {"run/run.db", "run/games/00000002.games", "hard.sgf", "soft.onnx"})
    ExpectAllRefuse(name);
}

TEST_F(SystemOwnFiles, EveryFileOfARunIsKnownByItsName) {
  for (const auto& entry :
       std::filesystem::directory_iterator(folder_ / "run")) {
    EXPECT_THAT(Spar(folder_, {"credentials", entry.path()}).errors,
                testing::HasSubstr("belongs to the run"));
  }
}

TEST_F(SystemOwnFiles, AnOutputReplacesOnlyItsOwnKindEvenInARunFolder) {
  for (const std::string command : {
           "spar analyse net game.sgf --visits 1 --out run/marked",
           "spar export net --format onnx --out run/onnx",
           "spar export net --format katago --out run/katago.txt",
           "spar export net --format katago --out run/katago.bin.gz",
           "spar export net --vectors run/vectors --count 1",
           "spar bench go5 --network 1x16 --seconds 0.001 --save run/new",
       }) {
    const Finished twice = Shell(absl::StrCat(command, " && ", command));
    EXPECT_EQ(twice.exit_status, 0) << twice.errors;
  }
  const auto before = Files();
  for (const char* command : {
           "spar analyse net game.sgf --visits 1 --out run/onnx",
           "spar analyse net - --visits 1 --out game.sgf < game.sgf",
           "spar export net --format onnx --out game.sgf",
           "spar export net --vectors run/katago.txt",
           "spar export net --format onnx --out run/new --vectors new.jsonl",
           "spar export net --format onnx --out new.onnx --vectors run/new",
       })
    EXPECT_EQ(Shell(command).exit_status, 2) << command;
  EXPECT_TRUE(Files() == before);
}

}  // namespace
}  // namespace spar
