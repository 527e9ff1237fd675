# Puts series.js into index.html, and makes that a string in series_page_source.

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/index.html ${CMAKE_CURRENT_LIST_DIR}/series.js)
file(READ ${CMAKE_CURRENT_LIST_DIR}/series.js script)
file(READ ${CMAKE_CURRENT_LIST_DIR}/index.html html)
string(CONFIGURE "${html}" html @ONLY)

set(series_page_source ${CMAKE_CURRENT_BINARY_DIR}/reports/series_template.cpp)
file(CONFIGURE OUTPUT ${series_page_source} @ONLY CONTENT [[
#include "host/reports/series_page.hpp"
std::string_view firn::series_template() { return R"page(@html@)page"; }
]])
