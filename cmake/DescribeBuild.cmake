# Run at every build. It rewrites the header only when the commit has changed.
execute_process(COMMAND git describe --always --dirty --abbrev=12 WORKING_DIRECTORY ${source}
                OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT commit)
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT ${header} CONTENT [[
#pragma once
inline constexpr const char* build_commit = "@commit@";
inline constexpr const char* build_compiler = "@compiler@";
inline constexpr const char* build_type = "@type@";
]] @ONLY)
