#include "host/cli/program.hpp"

int main(int argc, char** argv) { return firn::cli::run_program({argv + 1, argv + argc}, stdout, stderr); }
