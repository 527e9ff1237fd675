// What a call returns, before Python sees it.
#pragma once

#include <memory>

#include "host/io/json.hpp"
#include "host/settings/settings.hpp"

namespace firn::python {

/// Values in C's order, which NumPy reads in place.
struct Array {
  std::shared_ptr<const void> values;
  char format;  ///< 'f' for floats, or 'B' for bytes
  std::vector<std::ptrdiff_t> shape;
  bool is_shared = false;  ///< with a stage, so that it must not be changed

  template <class Item>
  static Array of(std::vector<Item> items, char format, std::vector<std::ptrdiff_t> shape) {
    const auto owner = std::make_shared<std::vector<Item>>(std::move(items));
    return {{owner, owner->data()}, format, std::move(shape)};
  }
};

struct Answer {
  Json figures = Json::object();  ///< as the command's --json has them
  std::vector<std::pair<std::string, Array>> arrays{};
  Json map{};  ///< the crs, transform and units of arrays that are a map
  TextTable scene{};
  Tags tags{};
  std::vector<std::string> notes{};
};

}  // namespace firn::python
