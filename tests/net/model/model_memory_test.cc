// Large files that are refused by a process that could not hold them.

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iostream>
#include <new>
#include <numeric>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "gtest/gtest.h"
#include "net/model/model_file.h"
#include "net/model/safetensors.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/status.h"

namespace spar::net {
namespace {

constexpr rlim_t kSpareBytes = 32 << 20;

[[noreturn]] void LoadWithLittleMemory(const Path& file) {
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlim_t most = (pages * getpagesize()) + kSpareBytes;
  const rlimit limit = {most, most};
  if (setrlimit(RLIMIT_AS, &limit) != 0) std::_Exit(EXIT_FAILURE);
  try {
    std::cerr << ErrorOf(LoadModel(file));
  } catch (const std::bad_alloc&) {
    std::cerr << "out of memory";
  }
  std::_Exit(EXIT_SUCCESS);
}

std::string WithLength(const std::string& header) {
  const uint64_t length = header.size();
  return std::string(reinterpret_cast<const char*>(&length), sizeof(length)) +
         header;
}

class ModelMemory : public testing::Test {
 protected:
  void SetUp() override {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "the sanitizer cannot run with limited address space";
#endif
    GTEST_FLAG_SET(death_test_style, "threadsafe");
  }

  // The header of a network with 75 MB of weights in each block.
  static std::string HeaderOf(int blocks) {
    const Encoding encoding = {.height = 9,
                               .width = 9,
                               .planes = 1,
                               .policy_planes = 1,
                               .outcomes = 2};
    Model bare;
    bare.encoding = encoding;
    bare.architecture = {.blocks = blocks, .channels = 1024};
    std::string header = SerializeModel(bare).substr(sizeof(uint64_t));
    header.erase(header.rfind('}'));
    int64_t end = 0;
    for (const TensorSpec& spec : TensorSpecs(bare.architecture, encoding)) {
      const int64_t begin = end;
      end += std::reduce(spec.shape.begin(), spec.shape.end(), int64_t{4},
                         std::multiplies());
      absl::StrAppend(&header, ",\"", spec.name,
                      R"(":{"dtype":"F32","shape":[)",
                      absl::StrJoin(spec.shape, ","), R"(],"data_offsets":[)",
                      begin, ",", end, "]}");
    }
    return WithLength(header + "}");
  }

  static SafetensorsHeader Parsed(const std::string& header) {
    return Must(
        ReadSafetensorsHeader(*ByteSource::Of(header), {"spar-model", 1}));
  }

  // With the checksum of weights that are zero but for the file's last four
  // bytes.
  static std::string Sealed(const std::string& header, std::string_view last) {
    const SafetensorsHeader parsed = Parsed(header);
    SafetensorsChecksum checksum(parsed.metadata);
    const std::string zeros(1 << 16, '\0');
    for (const auto& [name, place] : parsed.tensors) {
      const std::string_view tail = place.end == parsed.file_bytes ? last : "";
      checksum.BeginTensor(name, place.shape);
      for (uint64_t at = place.begin + tail.size(); at < place.end;
           at += zeros.size())
        checksum.AddData(std::string_view(zeros).substr(0, place.end - at));
      checksum.AddData(tail);
      checksum.EndTensor();
    }
    return absl::StrReplaceAll(
        header, {{parsed.metadata.at("crc32c"), checksum.digits()}});
  }

  // The zeros between `start` and `end` take no room on disk.
  static void ExpectCause(const char* cause, const std::string& start,
                          uint64_t size, std::string_view end = "") {
    const auto load = [&] {
      std::string name;
      {
        const ScratchFolder folder;
        const Path file = folder.Write("model", start);
        std::filesystem::resize_file(file, size - end.size());
        std::ofstream(file, std::ios::app) << end;
        // It outlives the folder, which an exit would leave behind.
        name = absl::StrCat("/dev/fd/", open(file.c_str(), O_RDONLY));
      }
      LoadWithLittleMemory(name);
    };
    EXPECT_EXIT(load(), testing::ExitedWithCode(0), cause);
  }

  const std::string header_ = HeaderOf(1);
  const uint64_t size_ = Parsed(header_).file_bytes;
};

TEST_F(ModelMemory, IsTooLittleForASoundFile) {
  ExpectCause("out of memory", Sealed(header_, ""), size_);
}

TEST_F(ModelMemory, SufficesForATruncatedFile) {
  ExpectCause("truncated: it has 75000000 of its", header_, 75'000'000);
}

TEST_F(ModelMemory, SufficesForACorruptFile) {
  ExpectCause("checksum does not match", Sealed(header_, ""), size_, "A");
}

TEST_F(ModelMemory, SufficesForAWeightThatIsNotFinite) {
  constexpr std::string_view kNan = "\xff\xff\xff\x7f";
  ExpectCause("value.outcomes_bias has a value that is not finite",
              Sealed(header_, kNan), size_, kNan);
}

TEST_F(ModelMemory, SufficesForAnOversizedFile) {
  const std::string header = HeaderOf(15);
  ExpectCause("the limit is 1073741824", header, Parsed(header).file_bytes);
  ExpectCause("it goes on after", header_, 2 * kMaxModelBytes);
}

TEST_F(ModelMemory, SufficesForANewerVersion) {
  ExpectCause("version 2 is newer",
              absl::StrReplaceAll(header_, {{R"("format_version":"1")",
                                             R"("format_version":"2")"}}),
              size_);
}

TEST_F(ModelMemory, SufficesForWhatIsNoModel) {
  ExpectCause("not a safetensors file", "", kMaxModelBytes);
  const std::string nested = WithLength("{\"\":" + std::string(1'000'000, '['));
  ExpectCause("lists and objects", nested, nested.size());
  EXPECT_EXIT(LoadWithLittleMemory("/dev/zero"), testing::ExitedWithCode(0),
              "not a safetensors file");
}

}  // namespace
}  // namespace spar::net
