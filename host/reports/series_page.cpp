#include "host/reports/series_page.hpp"

#include "host/io/text.hpp"

namespace firn {

std::string series_html(const Json& frames, const std::string& title,
                        const std::vector<std::string>& credits) {
  const Json data{
      {"title", title}, {"credits", "firn " FIRN_VERSION ". " + joined(credits, "; ")}, {"frames", frames}};
  return replaced(std::string(series_template()), "{{data}}",
                  replaced(data.dump(-1, ' ', false, Json::error_handler_t::replace), "<", "\\u003c"));
}

}  // namespace firn
