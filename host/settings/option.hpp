// One table describes every setting, for flags, scene files and help alike.
#pragma once

#include <algorithm>
#include <functional>

#include "host/io/text.hpp"
#include "host/settings/scene.hpp"

namespace firn {

struct Option {
  enum class Kind : std::uint8_t { text, number, flag, path };

  std::string group;
  std::string key;
  std::string form;  ///< of its value, as the help shows it
  std::string help;
  std::function<void(const std::string&)> read;
  Kind kind = Kind::text;
  bool repeatable = false;
  std::string fallback;  ///< the default, where it is one value
  bool is_place = false;
  /// Refuses the field's present value if it is out of range. Only numbers have one.
  std::function<void()> check{};

  [[nodiscard]] bool has_flag() const;
  /// Whether it can change what a picture, map or fit holds.
  [[nodiscard]] bool shapes_result() const;
};

inline constexpr const char* model_group = "Model";
inline constexpr const char* motion_group = "Motion";
inline constexpr const char* network_group = "Network";
inline constexpr const char* recipe_group = "Recipe";
inline constexpr const char* run_group = "Run";
inline constexpr const char* sheet_group = "Sheet";

/// The table, bound to the scene that its readers fill.
std::vector<Option> options_of(Scene& scene);

/// Adds options of each common type to the table.
class OptionTable {
 public:
  using Reader = std::function<void(const std::string&)>;

  /// Places may be in `crs`, as it is when they are read.
  explicit OptionTable(const std::string* crs = nullptr) : crs_(crs) {}

  void begin_group(const std::string& name) { group_ = name; }
  Option& add(const std::string& key, const std::string& form, const std::string& help, Reader read,
              Option::Kind kind = Option::Kind::text);

  void flag(const std::string& key, const std::string& help, bool& field);
  void number(const std::string& key, const std::string& unit, const std::string& help, float& field,
              Interval allowed);
  void number(const std::string& key, const std::string& unit, const std::string& help,
              std::optional<double>& field, Interval allowed);
  void number(const std::string& key, const std::string& unit, const std::string& help, double& field,
              Interval allowed);
  void whole(const std::string& key, const std::string& help, int& field, int lowest, int highest);
  void choice(const std::string& key, const std::string& help, std::string& field,
              const std::vector<std::string>& choices);
  /// The names are in the order of the enumeration. One that lies past them is a default with no name.
  template <class Enum>
  void choice(const std::string& key, const std::string& help, Enum& field,
              const std::vector<std::string>& names) {
    const auto read = [&field, names](const std::string& text) {
      field = static_cast<Enum>(std::ranges::find(names, parse_choice(text, names)) - names.begin());
    };
    const auto index = static_cast<std::size_t>(field);
    add(key, "NAME", help + ": " + joined(names, ", "), read).fallback =
        index < names.size() ? names[index] : "";
  }
  void path(const std::string& key, const std::string& form, const std::string& help, std::string& field);
  void paths(const std::string& key, const std::string& help, std::vector<std::string>& field);
  void place(const std::string& key, const std::string& help, std::optional<Place>& field);
  void pair(const std::string& key, const std::string& form, const std::string& help, Vec2& field,
            Interval allowed);
  void colour(const std::string& key, const std::string& help, Rgb& field, Interval allowed);

  [[nodiscard]] std::vector<Option> options() && { return std::move(options_); }

 private:
  const std::string* crs_;
  std::string group_;
  std::vector<Option> options_;
};

void add_picture_options(OptionTable& table, Scene& scene);
void add_photo_options(OptionTable& table, Scene& scene);
void add_map_options(OptionTable& table, Scene& scene);
void add_model_options(OptionTable& table, Scene& scene);
void add_landform_options(OptionTable& table, LandformSettings& settings);

}  // namespace firn
