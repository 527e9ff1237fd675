#include "host/io/outputs.hpp"

#include <cpl_string.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

#include "firn/errors.hpp"
#include "host/io/cache.hpp"
#include "host/io/json.hpp"

namespace firn {
namespace {

constexpr int record_version = 1;
/// Release 0.3 kept no record, so it cannot be told whether its files were edited. They are moved here.
constexpr const char* folder_for_0_3 = "from-firn-0.3";

std::string digest_of_output(const Path& file) {
  Report unsaid;
  return file_digest(file, Cache(), unsaid);
}

bool is_taken(const Path& file) {
  std::error_code absent;
  return is_symlink(file, absent) || (exists(file, absent) && file_size(file, absent) != 0);
}

/// An open GeoPackage keeps its latest edits in a log beside it.
bool is_unchanged(const Path& file, const std::set<std::string>& digests) {
  return !is_symlink(file) && !is_taken(file.string() + "-wal") && digests.contains(digest_of_output(file));
}

/// Null if there is none, or it is damaged.
nlohmann::json read_record(const Path& file) {
  auto record = nlohmann::json::parse(std::ifstream(file), nullptr, false);
  if (!record.contains("files")) return {};
  if (record["version"] > record_version) refuse_newer_format(file, record["version"].dump(), record_version);
  return record;
}

/// A name may be any bytes, and JSON's text may not.
std::string recorded_name(const std::string& name) {
  return std::unique_ptr<char, decltype(&VSIFree)>(CPLEscapeString(name.c_str(), -1, CPLES_URL), VSIFree)
      .get();
}

std::string name_in_record(const std::string& text) {
  return std::unique_ptr<char, decltype(&VSIFree)>(CPLUnescapeString(text.c_str(), nullptr, CPLES_URL),
                                                   VSIFree)
      .get();
}

bool is_signed_by_0_3(const Path& file) {
  constexpr std::streamoff end_bytes = 1 << 18;
  std::ifstream stream(file, std::ios::binary);
  std::string ends(2 * end_bytes, ' ');
  stream.read(ends.data(), end_bytes).seekg(-end_bytes, std::ios::end).read(&ends[end_bytes], end_bytes);
  return std::ranges::any_of(std::array<std::string, 3>{"0.1.0", "0.2.0", "0.3.0"},
                             [&](const std::string& version) {
                               return ends.find("firn " + version) != std::string::npos ||
                                      ends.find(R"("firn": ")" + version) != std::string::npos;
                             });
}

/// A GIS would go on showing the old file's pyramids, statistics and index.
void remove_side_files(const Path& file) {
  for (const char* ending : {".ovr", ".aux.xml"}) std::filesystem::remove(file.string() + ending);
  for (const char* extension : {".qix", ".sbn", ".sbx"}) {
    if (file.extension() == ".shp") remove(Path(file).replace_extension(extension));
  }
}

void remove_empty_folders(Path folder, const Path& kept) {
  while (folder != kept && rmdir(folder.c_str()) == 0) folder = folder.parent_path();
}

}  // namespace

Outputs::Outputs(std::string job, const Path& place, const std::vector<std::string>& names,
                 InputTest is_input)
    : job_(std::move(job)),
      folder_((names.empty() ? absolute(place) : absolute(place) / "any").parent_path()),
      file_name_(names.empty() ? place.filename() : Path()),
      key_(names.empty() ? Digest().add_text(file_name_.string()).hex().substr(0, 16) : job_),
      is_input_(std::move(is_input)),
      drafts_(folder_ / hidden_folder / ((names.empty() ? key_ : "folder") + ".part")),
      lock_file_(Path(drafts_).replace_extension(".lock")),
      existing_(folder_) {
  require_writable(names.empty() ? place : place / names.front());
  while (!exists(existing_)) existing_ = existing_.parent_path();
  try {
    lock();
    if (auto record = read_record(record_file()); !record.is_null() && record["job"] == job_) {
      for (const auto& [name, digests] : record["files"].items()) {
        const Path file = Path(name_in_record(name)).lexically_normal();
        if (file.is_relative() && *file.begin() != "..") record_[file] = digests.get<std::set<std::string>>();
      }
    }
    is_folder_of_0_3_ = record_.empty() && std::ranges::any_of(names, [&](const std::string& name) {
                          return is_signed_by_0_3(folder_ / name) && writer_of(name).first.empty();
                        });
    for (const std::string& name : names.empty() ? std::vector{file_name_.string()} : names) claim(name);
    // What a killed run has left.
    remove_all(drafts_);
    if (!names.empty()) remove_temporary_files(folder_ / "state");
  } catch (...) {
    release();
    throw;
  }
}

Outputs::~Outputs() { release(); }

// The system drops the lock of a process that dies. The last holder removes the file, so it is opened anew
// until it is the one with that name.
void Outputs::lock() {
  constexpr int most_tries = 100;
  struct stat status{};
  for (int tries = 1; status.st_nlink == 0 && tries <= most_tries; ++tries) {
    if (lock_ >= 0) close(lock_);
    std::error_code fault;
    create_directories(lock_file_.parent_path(), fault);
    lock_ = open(lock_file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock_ < 0 && errno == ENOENT && tries < most_tries) continue;
    if (lock_ < 0)
      throw std::runtime_error(fmt::format("could not write in {}: {}", folder_.string(),
                                           fault ? fault.message() : std::strerror(errno)));
    // Some clusters' file systems have no locks, and give another error.
    if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      close(std::exchange(lock_, -1));
      throw InputError(fmt::format("another run is writing {}; wait for it to end, or choose another `out`",
                                   (folder_ / file_name_).string()));
    }
    fstat(lock_, &status);
  }
}

void Outputs::release() noexcept {
  if (lock_ < 0) return;
  std::error_code ignored;
  remove_all(drafts_, ignored);
  remove(lock_file_, ignored);
  close(lock_);
  remove_empty_folders(lock_file_.parent_path(), existing_);
}

std::pair<std::string, std::set<std::string>> Outputs::writer_of(const std::string& name) const {
  std::pair<std::string, std::set<std::string>> writer;
  std::error_code absent;
  for (const Path& file : std::filesystem::directory_iterator(folder_ / hidden_folder, absent)) {
    auto record = file.extension() == ".json" ? read_record(file) : nlohmann::json();
    const auto digests = record["files"][recorded_name(name)];
    if (digests.is_null()) continue;
    writer = {record["job"], digests.get<std::set<std::string>>()};
    if (is_unchanged(folder_ / name, writer.second)) break;
  }
  return writer;
}

bool Outputs::is_of_release_0_3(const std::string& name) const {
  return !record_.contains(name) && !exists(folder_ / folder_for_0_3 / name) &&
         (is_folder_of_0_3_ || is_signed_by_0_3(folder_ / name)) && writer_of(name).first.empty();
}

void Outputs::claim(const std::string& name) const {
  const Path file = folder_ / name;
  require_writable(file);
  if (!is_taken(file)) return;
  if (is_input_ && is_input_(file))
    throw InputError(
        fmt::format("{} is an input, and would be overwritten; choose another output", file.string()));
  if (record_.contains(name) && is_unchanged(file, record_.at(name))) return;
  const auto [writer, digests] = writer_of(name);
  const bool is_as_written = is_unchanged(file, digests);
  if ((writer == job_ && is_as_written) || is_of_release_0_3(name)) return;
  throw InputError(fmt::format("{} would be overwritten, and {}; move it away, or choose another `out`",
                               file.string(),
                               writer.empty()  ? "firn did not write it"
                               : is_as_written ? "it is a result of firn " + writer
                                               : "it has been changed since firn wrote it"));
}

void Outputs::write_record(const Record& record) const {
  nlohmann::json stored{{"version", record_version}, {"job", job_}};
  for (const auto& [name, digests] : record) stored["files"][recorded_name(name)] = digests;
  write_file(drafts_ / ".record", stored.dump(1));
  rename(drafts_ / ".record", record_file());
}

void Outputs::commit() {
  Record drafted;
  std::vector<std::string> set_aside;
  std::error_code absent;
  for (const Path& file : std::filesystem::recursive_directory_iterator(drafts_, absent)) {
    if (is_directory(file)) continue;
    const std::string name = file.lexically_relative(drafts_);
    claim(name);
    drafted[name] = {digest_of_output(file)};
    if (is_taken(folder_ / name) && is_of_release_0_3(name)) set_aside.push_back(name);
  }
  if (drafted.empty()) return;
  // Whatever needs room on the disk comes before the first file moves.
  Record either = record_;
  for (const auto& [name, digest] : drafted) {
    either[name].insert(*digest.begin());
    create_directories((folder_ / name).parent_path());
  }
  for (const std::string& name : set_aside) {
    create_directories((folder_ / folder_for_0_3 / name).parent_path());
    rename(folder_ / name, folder_ / folder_for_0_3 / name);
  }
  write_record(either);
  for (const auto& [name, digests] : either) {
    const Path file = folder_ / name;
    if (drafted.contains(name)) {
      if (record_.contains(name) && digests.size() == 1 && is_unchanged(file, digests)) continue;
      remove_side_files(file);
      rename(drafts_ / name, file);
    } else if (is_unchanged(file, digests) && !(is_input_ && is_input_(file))) {
      remove_side_files(file);
      remove(file);
    }
  }
  for (const auto& [name, digests] : record_) remove_empty_folders((folder_ / name).parent_path(), folder_);
  if (drafted != either) write_record(drafted);
  record_ = drafted;
  remove_all(drafts_);
}

void save_file(const std::string& job, const Path& path, const InputTest& is_input,
               const std::function<void(const Path&)>& write) {
  Outputs outputs(job, path, {}, is_input);
  write(outputs.draft());
  outputs.commit();
}

}  // namespace firn
