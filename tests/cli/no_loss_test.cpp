// Whatever is run, edited, killed or starved of room, nothing is lost.
#include <fmt/format.h>

#include <csignal>
#include <random>
#include <thread>

#include "host/io/outputs.hpp"
#include "host/io/text.hpp"
#include "tests/support/process.hpp"

namespace firn {
namespace {

using Contents = std::map<Path, std::string>;

class NoLoss : public Workspace {
 protected:
  void SetUp() override {
    Workspace::SetUp();
    write_dem("dem.tif", {.height_m = ribbed_peak_m, .cell = 60, .cells = 101});
    write_file(
        "view.toml",
        fmt::format("dem = 'dem.tif'\nat = '{},2500'\nheading = 0\npitch = -20\nhfov = 50\nsize = '120x80'\n",
                    beside({0, -2500})));
    write_file("sheet.toml", fmt::format("dem = 'dem.tif'\nat = '{}'\nsize = '90x60'\nstyle = 'depth'\n",
                                         beside({0, -2500})));
    std::string pixels = "col,row\n";
    for (int column = 10; column < 110; ++column) pixels += fmt::format("{},60\n", column);
    write_file("pixels.csv", pixels);
  }

  /// All but the records, the drafts and the saved tasks.
  static Contents results_in(const Path& folder) {
    Contents contents;
    std::error_code absent;
    for (const Path& file : std::filesystem::recursive_directory_iterator(folder, absent)) {
      const Path name = file.lexically_relative(folder);
      if (!is_directory(file) && *name.begin() != hidden_folder && *name.begin() != "state")
        contents[name] = read_file(file);
    }
    return contents;
  }

  /// A job may change only its own files, and only into those of a whole run.
  static void expect_only_own_changes(const Contents& before, const Contents& after, const std::string& job,
                                      const Contents& whole, std::map<Path, std::string>& owners) {
    for (const auto& [name, bytes] : before) {
      if (owners[name] != job) {
        ASSERT_TRUE(after.contains(name) && after.at(name) == bytes) << name << " of " << owners[name];
      }
    }
    for (const auto& [name, bytes] : after) {
      const bool is_new = !before.contains(name) || before.at(name) != bytes;
      if (is_new) owners[name] = job;
      // These hold the run's times or date.
      if (is_new && name != "manifest.json" && name != "sheet.pdf") {
        ASSERT_TRUE(whole.contains(name) && whole.at(name) == bytes) << name;
      }
    }
  }
};

TEST_F(NoLoss, AFoldersFilesAreReplacedWhateverTheOrderOfTheirNames) {
  for (const char* name : {"parts/m", "parts/z", "parts/a", "parts/deep/b", "parts/z", "whole"}) {
    Outputs outputs("job", "out", {"whole"}, {});
    write_file(outputs.draft() / name, name);
    outputs.commit();
    EXPECT_EQ(results_in("out"), (Contents{{name, name}}));
  }
  EXPECT_FALSE(exists(Path("out/parts")));
}

TEST_F(NoLoss, InRandomSequencesOfCommandsEditsKillsAndFullDisks) {
  // Those of one job and one name may replace each other. @ is the shared folder.
  const std::vector<std::pair<std::string, std::string>> commands{
      {"terrain a", "terrain --dem dem.tif --layers slope --out @/a.tif"},
      {"terrain a", "terrain --dem dem.tif --layers aspect,hillshade --out @/a.tif"},
      {"snow a", "snow --dem dem.tif --snowline 1500 --out @/a.tif"},
      {"render", "render view.toml --style depth --gbuffer @/b.tif --out @/sheet.png"},
      {"render", "render view.toml --style ridges --out @/frame_00002.png"},
      {"locate c", "locate view.toml --pixels pixels.csv --out @/c.geojson"},
      {"locate d", "locate view.toml --pixels pixels.csv --out @/d.shp"},
      {"frames", "render view.toml --style depth --frames 3 --sweep heading=0..20 --out @"},
      {"frames", "render view.toml --style depth --frames 2 --sweep heading=5..9 --out @"},
      {"sheet", "sheet sheet.toml --out @"},
      {"sheet", "sheet sheet.toml --lights alpenglow,clear-noon --out @"}};
  std::vector<Contents> whole;
  for (const auto& [job, line] : commands) {
    const std::string folder = fmt::format("alone{}", whole.size());
    succeed(replaced(line, "@", folder));
    whole.push_back(results_in(folder));
  }
  std::mt19937 random(34);
  std::map<int, int> endings;
  for (int sequence = 0; sequence < 6; ++sequence) {
    const Path folder = fmt::format("shared{}", sequence);
    std::map<Path, std::string> owners;
    for (int step = 0; step < 14; ++step) {
      const std::size_t choice = random() % commands.size();
      const auto& [job, line] = commands[choice];
      if (const unsigned meddling = random() % 8; meddling == 0) {
        const Contents& others = whole[random() % whole.size()];
        const Path name = std::next(others.begin(), static_cast<int>(random() % others.size()))->first;
        write_file(folder / name, (exists(folder / name) ? read_file(folder / name) : "") + "a note\n");
        owners[name] = "the user";
      }
      const Contents before = results_in(folder);
      const unsigned fate = random() % 4;
      Process process(replaced(line, "@", folder.string()), 0,
                      fate == 0 ? fmt::format("ulimit -f {}", 2 + random() % 30) : "");
      if (fate == 1) {
        std::this_thread::sleep_for(std::chrono::milliseconds(80 + random() % 200));
        process.send(SIGKILL);
      }
      const Ran ran = process.wait();
      SCOPED_TRACE(fmt::format("{} in {} gave {}: {}", line, folder.string(), ran.code, ran.log));
      const bool was_killed = ran.code < 0 || ran.code > 2;
      ASSERT_TRUE(!was_killed || fate == 1);
      ++endings[was_killed ? SIGKILL : ran.code];
      const Contents after = results_in(folder);
      if (ran.code == 1 || ran.code == 2) {
        ASSERT_TRUE(after == before);
      }
      expect_only_own_changes(before, after, job, whole[choice], owners);
      for (const auto& [name, bytes] : ran.code == 0 ? whole[choice] : Contents())
        ASSERT_TRUE(after.contains(name)) << name;
    }
  }
  for (const int ending : {0, 1, 2}) EXPECT_GE(endings[ending], 5) << ending;
}

TEST_F(NoLoss, OnlyOneRunIsLetIntoAFolderAndAKilledOnesDraftsGo) {
  const std::string line = "sheet sheet.toml --out out";
  {
    const Outputs other("series", "out", {"series.csv"}, {});
    expect_refusal(line, "another run is writing");
    succeed("terrain --dem dem.tif --layers slope --out out/slope.tif");
  }
  for (const char* left : {"out/.firn/folder.part/cells/half.png", "out/state/.firn-0badcafe.part"})
    write_file(left, "half");
  succeed(line);
  for (const char* gone : {"out/.firn/folder.part", "out/.firn/folder.lock", "out/cells/half.png",
                           "out/state/.firn-0badcafe.part"})
    EXPECT_FALSE(exists(Path(gone))) << gone;
}

TEST_F(NoLoss, AJobRemovesItsStaleOutputsAndSideFilesButNoEditedOne) {
  const std::string film = "render view.toml --style depth --sweep heading=0..20 --out film --frames ";
  succeed(film + "4");
  write_file("film/frame_00004.png", "painted over");
  succeed(film + "2");
  EXPECT_FALSE(exists(Path("film/frame_00003.png")));
  EXPECT_EQ(read_file("film/frame_00004.png"), "painted over");

  succeed("terrain --dem dem.tif --layers aspect");
  for (const char* side : {"terrain.tif.ovr", "terrain.tif.aux.xml"}) write_file(side, "of the aspect");
  succeed("terrain --dem dem.tif --layers slope");
  EXPECT_FALSE(exists(Path("terrain.tif.ovr")) || exists(Path("terrain.tif.aux.xml")));
  expect_refusal("snow --dem dem.tif --out terrain.tif", "a result of firn terrain");
}

TEST_F(NoLoss, TheFilesOfRelease03AreSetAsideSinceTheyMayHaveBeenEdited) {
  const std::string manifest = R"({"version": 1, "firn": "0.3.0"})";
  write_file("old/manifest.json", manifest);
  write_file("old/cells/cell.toml", "# checked in the field\n");
  succeed("sheet sheet.toml --out old");
  EXPECT_EQ(read_file("old/from-firn-0.3/manifest.json"), manifest);
  EXPECT_EQ(read_file("old/from-firn-0.3/cells/cell.toml"), "# checked in the field\n");
  EXPECT_EQ(succeed("sheet sheet.toml --out old")["reused"], 1);
}

TEST_F(NoLoss, PruningEmptiesALinkedFolderAndKeepsTheLink) {
  std::filesystem::create_directories("scratch");
  std::filesystem::create_directories("own");
  std::filesystem::create_directory_symlink("../scratch", "own/snow");
  for (const char* wind : {"10", "200"})
    succeed(std::string("snow --dem dem.tif --cache-dir own --wind-from ") + wind);
  EXPECT_FALSE(is_empty(Path("scratch")));
  succeed("prune --keep 0 --cache-dir own");
  EXPECT_TRUE(is_empty(Path("scratch")) && is_symlink(Path("own/snow")));
}

}  // namespace
}  // namespace firn
