#include "tests/rehearsal/rehearsal.hpp"

#include <fmt/format.h>

#include "host/io/text.hpp"
#include "host/photo/photo.hpp"

namespace firn {

std::string rehearsed(const std::string& program) {
  return "FIRN_PROGRAM=" + shell_word(Path(FIRN_REHEARSAL_DIR) / program) +
         "\nexport FIRN_SHAPE=shape${OMPI_COMM_WORLD_RANK:-0}.json\n";
}

BothRuns run_on_both(const std::string& line, int ranks) {
  const auto run = [&](const std::string& backend, const std::string& setup) {
    const Ran ran =
        Process(replaced(line, "{}", backend) + " --json --no-cache --backend " + backend, ranks, setup)
            .wait();
    if (ran.code != 0 && ran.code != 3)
      throw std::runtime_error(fmt::format("firn {} gave {} on {}: {}", line, ran.code, backend, ran.log));
    EXPECT_EQ(ran.json()["backend"], backend);
    return ran.json();
  };
  BothRuns runs{run("cpu", ""), run("cuda", rehearsed()), Json::parse(read_file("shape0.json"))};
  fmt::print("{} launches and {} copies, modelled at {:.2f} ms\n", runs.shape["launches"].get<int>(),
             runs.shape["copies"].get<int>(), runs.shape["modelled_ms"].get<double>());
  return runs;
}

void expect_same_picture(const Path& on_cpu, const Path& on_cuda) {
  const std::vector<Pixel> expected = read_photo(on_cpu).image.pixels;
  const std::vector<Pixel> pixels = read_photo(on_cuda).image.pixels;
  ASSERT_EQ(pixels.size(), expected.size());
  double alike = 0;
  for (std::size_t index = 0; const Pixel pixel : pixels) {
    const Pixel other = expected[index++];
    const int most = std::max({std::abs(pixel.red - other.red), std::abs(pixel.green - other.green),
                               std::abs(pixel.blue - other.blue)});
    alike += most <= 2 ? 1 : 0;
  }
  const double share = alike / static_cast<double>(pixels.size());
  fmt::print("{}: {:.3f}% of the pixels are within 2/255\n", on_cuda.string(), 100 * share);
  EXPECT_GE(share, 0.999) << on_cuda;
}

void expect_same_camera(const BothRuns& runs) {
  EXPECT_EQ(runs.cuda["verdict"], runs.cpu["verdict"]);
  double most_deg = 0;
  for (const char* angle : {"heading", "pitch", "roll", "hfov"})
    most_deg = std::max(most_deg, std::abs(runs.cuda[angle].get<double>() - runs.cpu[angle].get<double>()));
  fmt::print("the cameras are within {:.4f}°, and {}\n", most_deg, runs.cuda["verdict"].get<std::string>());
  EXPECT_LE(most_deg, 0.02) << runs.cpu << runs.cuda;
}

void expect_wide_launches(const Json& shape) {
  for (const Json& kernel : shape["kernels"]) {
    if (kernel["name"] == "FrontierRouter") continue;
    EXPECT_LE(kernel["narrow_ms"], 0.05 * shape["modelled_ms"].get<double>()) << kernel;
  }
}

}  // namespace firn
