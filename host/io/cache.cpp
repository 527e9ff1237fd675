#include "host/io/cache.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <cstdlib>

namespace firn {
namespace fs = std::filesystem;
namespace {

/// An entry is this line, with the format's version and the checksum, and then its bytes.
std::string header_of(std::string_view bytes) {
  return fmt::format("firn cache 1 {}\n", Digest().add_text(bytes).hex());
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

Digest& Digest::add_text(std::string_view bytes) {
  const XXH128_hash_t hash =
      XXH3_128bits_withSeed(bytes.data(), bytes.size(), XXH3_64bits(hex_.data(), hex_.size()));
  hex_ = fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
  return *this;
}

Path Cache::default_folder() {
  if (Path chosen = environment("FIRN_CACHE_DIR"); !chosen.empty()) return chosen;
  const Path xdg = environment("XDG_CACHE_HOME");
  return (xdg.empty() ? Path(environment("HOME")) / ".cache" : xdg) / "firn";
}

std::optional<std::string> Cache::load(const std::string& name, Report& report) const {
  const Path path = folder_ / name;
  std::error_code unreachable;
  if (folder_.empty() || !fs::is_regular_file(path, unreachable)) return std::nullopt;
  std::string bytes = read_file(path);
  const std::string header = bytes.substr(0, header_of("").size());
  bytes.erase(0, header.size());
  if (header == header_of(bytes)) return bytes;
  report.note(fmt::format("the cache entry {} is damaged, and is being rebuilt", path.string()));
  return std::nullopt;
}

void Cache::keep(const std::string& name, std::string_view bytes) const {
  write_file(folder_ / name, header_of(bytes).append(bytes));
}

void Cache::store(const std::string& name, std::string_view bytes, Report& report) const {
  if (folder_.empty()) return;
  try {
    keep(name, bytes);
  } catch (const std::runtime_error&) {
    report.note(fmt::format("the cache {} cannot be written, so new results are not kept; see --cache-dir",
                            folder_.string()));
  }
}

CacheUsage Cache::usage() const {
  CacheUsage usage;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder_, absent)) {
    if (entry.is_regular_file()) usage = {usage.files + 1, usage.bytes + entry.file_size()};
  }
  return usage;
}

}  // namespace firn
