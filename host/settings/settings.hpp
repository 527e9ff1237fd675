// Settings as text, which flags, files and presets all reduce to, so that they can be layered and stored.
#pragma once

#include "host/io/image.hpp"
#include "host/io/toml.hpp"
#include "host/settings/option.hpp"

namespace firn {

/// The table of options, for its names and help only.
const std::vector<Option>& all_options();
/// An unknown key is refused with the nearest spelling.
const Option& option_named(std::string_view typed);
/// Whether a path option's value names a source, such as demo or 3dep, and not a file.
bool is_source_name(const Option& option, const std::string& text);

class Settings {
 public:
  static constexpr int file_version = 1;

  Settings() = default;
  /// From another's `texts`.
  explicit Settings(TextTable texts) : texts_(std::move(texts)) {}

  /// Paths in the table are relative to `file`, which errors name.
  static Settings from_table(const TextTable& table, const Path& file);
  static Settings from_file(const Path& file) { return from_table(read_toml(file, file_version), file); }

  /// Sets a key, or adds to a repeatable one. A path is made absolute from `folder`.
  Settings& add(std::string_view key, const std::string& text, const Path& folder = {});
  Settings& erase(const std::string& key);
  /// These settings, with `later` winning wherever both speak.
  [[nodiscard]] Settings under(const Settings& later) const;
  [[nodiscard]] Settings only(const std::function<bool(const Option&)>& wanted) const;
  /// Only those that can change a result.
  [[nodiscard]] Settings without_run() const;

  [[nodiscard]] bool has(const std::string& key) const { return texts_.contains(key); }
  /// Of its map coordinates; or empty.
  [[nodiscard]] std::string crs() const { return has("crs") ? texts_.at("crs").front() : ""; }
  [[nodiscard]] const TextTable& texts() const { return texts_; }

  /// Throws InputError naming the key of a bad value.
  [[nodiscard]] Scene scene() const;
  /// A scene file. Its paths are absolute, so it works from any folder.
  [[nodiscard]] std::string toml() const;
  /// For a shell, with a space before each.
  [[nodiscard]] std::string as_flags() const;
  /// What an output records: the version, the credits, and the settings with input files by name only.
  [[nodiscard]] Tags tags(const std::vector<std::string>& credits) const;

 private:
  /// So that its places stay where they are under another `crs`.
  void turn_into_degrees();

  TextTable texts_;
};

// The settings that each shared result depends on.
Settings site_settings(const Settings& settings);
Settings winter_settings(const Settings& settings);
Settings standpoint_settings(const Settings& settings);

}  // namespace firn
