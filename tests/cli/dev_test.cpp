// Which GPUs a build is for, and what becomes of a toolkit that does not suit them. The tools are scripts
// here.
#include <fmt/format.h>

#include "host/io/text.hpp"
#include "tests/support/process.hpp"

namespace firn {
namespace {

using testing::Not;

class DevScript : public Workspace {
 protected:
  static std::string cmake_calls(const std::string& variables, const std::string& command) {
    write_file("bin/cmake", "#!/bin/sh\necho \"$@\"\n");
    EXPECT_EQ(run_shell("chmod +x bin/*; env -u CUDAARCHS FIRN_NO_INSTALL=1 \"PATH=$PWD/bin:$PATH\" " +
                        variables + " " + shell_word(FIRN_SOURCE_DIR "/dev") + " " + command + " >calls"),
              0);
    return read_file("calls");
  }
};

TEST_F(DevScript, ABuildIsForTheGpusThatAreHere) {
  EXPECT_THAT(cmake_calls("", "build"), HasSubstr("-B build -DCMAKE_CUDA_ARCHITECTURES=native"));
}

TEST_F(DevScript, AnInstallationIsForEveryGpuUnlessSomeAreNamed) {
  const std::string calls = cmake_calls("", "install prefix");
  EXPECT_THAT(calls, HasSubstr("-UCMAKE_CUDA_ARCHITECTURES"));
  EXPECT_THAT(calls, Not(HasSubstr("-DCMAKE_CUDA_ARCHITECTURES")));
  EXPECT_THAT(calls, HasSubstr("--install build/release"));
  EXPECT_THAT(cmake_calls("CUDAARCHS=80", "install prefix"), HasSubstr("-DCMAKE_CUDA_ARCHITECTURES=80"));
}

struct Machine {
  std::string toolkit = "13.0";
  std::string known = "sm_75 sm_80 sm_90 sm_100";
  std::string gpus{};  ///< their compute capabilities
  std::string compiling = "true";
  std::string wanted = "native";
};

class Toolkit : public Workspace {
 protected:
  /// What cmake/Cuda.cmake says, with its lines joined, up to where it would enable the language.
  static std::string configure(const Machine& machine, const std::string& request = "AUTO") {
    write_file("bin/nvcc", fmt::format("#!/bin/sh\ncase $1 in\n--version) echo 'release {0}, V{0}.1' ;;\n"
                                       "--list-gpu-code) printf '%s\\n' {1} ;;\n*) {2} ;;\nesac\n",
                                       machine.toolkit, machine.known, machine.compiling));
    write_file("bin/nvidia-smi", "#!/bin/sh\nprintf '%s\\n' " + machine.gpus);
    write_file("CMakeLists.txt",
               "cmake_minimum_required(VERSION 3.25)\nproject(trial NONE)\n"
               "macro(enable_language)\nreturn()\nendmacro()\n"
               "include(\"" FIRN_SOURCE_DIR
               "/cmake/Cuda.cmake\")\nmessage(\"with CUDA: ${FIRN_WITH_CUDA}\")\n");
    run_shell(
        fmt::format("chmod +x bin/*; rm -rf built; env -u CUDAARCHS -u CUDACXX -u CUDA_PATH "
                    "\"PATH=$PWD/bin:$PATH\" cmake -G Ninja -B "
                    "built -DFIRN_CUDA={} -DCMAKE_CUDA_ARCHITECTURES={} 2>&1 | tr -s ' \\n' ' ' >said",
                    request, machine.wanted));
    return read_file("said");
  }
};

TEST_F(Toolkit, KernelsAreBuiltForTheGpusThatItCanServe) {
  EXPECT_THAT(configure({}), HasSubstr("GPU architectures: 75 "));
  EXPECT_THAT(configure({.gpus = "9.0 8.0 9.0"}), HasSubstr("GPU architectures: 90;80 "));
  EXPECT_THAT(configure({.gpus = "12.0"}), HasSubstr("GPU architectures: 100-virtual "));
  EXPECT_THAT(configure({.toolkit = "12.4", .known = "sm_61 sm_70 sm_75", .gpus = "7.0"}),
              HasSubstr("GPU architectures: 70 "));
  EXPECT_THAT(configure({.wanted = ""}), HasSubstr("75-real;80-real;90-real;100-real;100-virtual "));
  EXPECT_THAT(configure({.gpus = "6.1 8.0"}),
              HasSubstr("only for the architectures 80, because the GPU (sm_61)"));
}

TEST_F(Toolkit, OneThatDoesNotSuitLeavesTheCpuBackendUnlessCudaWasAskedFor) {
  for (const auto& [machine, cause] : std::vector<std::pair<Machine, std::string>>{
           {{.gpus = "7.0"}, "CUDA 13.0 no longer compiles for the GPU (sm_70)"},
           {{.gpus = "6.1"}, "(sm_61) is older than Volta"},
           {{.toolkit = "11.8"}, "is of CUDA 11.8"},
           {{.compiling = "echo 'error: unsupported GNU version' >&2; exit 1"}, "unsupported GNU version"}}) {
    EXPECT_THAT(configure(machine),
                testing::AllOf(HasSubstr(cause), HasSubstr("with CUDA: 0"), Not(HasSubstr("CMake Error"))));
    EXPECT_THAT(configure(machine, "ON"), testing::AllOf(HasSubstr(cause), HasSubstr("CMake Error")));
  }
}

}  // namespace
}  // namespace firn
