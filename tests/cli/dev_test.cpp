// Which GPUs ./dev asks CMake to build for, on a machine that has none. CMake itself is a script here.
#include "host/io/text.hpp"
#include "tests/support/process.hpp"

namespace firn {
namespace {

class DevScript : public Workspace {
 protected:
  static std::string cmake_calls(const std::string& variables, const std::string& command) {
    write_file("bin/cmake", "#!/bin/sh\necho \"$@\"\n");
    write_file("bin/nvidia-smi", "#!/bin/sh\nexit 9\n");
    EXPECT_EQ(run_shell("chmod +x bin/*; env -u CUDAARCHS FIRN_NO_INSTALL=1 \"PATH=$PWD/bin:$PATH\" " +
                        variables + " " + shell_word(FIRN_SOURCE_DIR "/dev") + " " + command + " >calls"),
              0);
    return read_file("calls");
  }
};

TEST_F(DevScript, ABuildHasPtxThatEverySupportedGpuRuns) {
  EXPECT_THAT(cmake_calls("", "build"), HasSubstr("-B build -DCMAKE_CUDA_ARCHITECTURES=75"));
}

TEST_F(DevScript, AnInstallationIsForEveryGpuUnlessSomeAreNamed) {
  const std::string calls = cmake_calls("", "install prefix");
  EXPECT_THAT(calls, HasSubstr("-UCMAKE_CUDA_ARCHITECTURES"));
  EXPECT_THAT(calls, testing::Not(HasSubstr("-DCMAKE_CUDA_ARCHITECTURES")));
  EXPECT_THAT(calls, HasSubstr("--install build/release"));
  EXPECT_THAT(cmake_calls("CUDAARCHS=80", "install prefix"), HasSubstr("-DCMAKE_CUDA_ARCHITECTURES=80"));
}

}  // namespace
}  // namespace firn
