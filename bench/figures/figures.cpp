#include "bench/figures/figures.hpp"

namespace firn::bench {

Settings Trial::settings(const std::vector<std::pair<std::string, std::string>>& pairs) const {
  Settings result;
  for (const auto& [key, text] : pairs) result.add(key, text, data);
  return result;
}

std::optional<Path> real_data_folder() {
  const char* folder = std::getenv("FIRN_TEST_DATA");
  if (folder == nullptr || *folder == '\0') return std::nullopt;
  return std::filesystem::absolute(folder);
}

}  // namespace firn::bench
