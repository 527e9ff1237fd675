# What `cmake --install` and CPack deliver. No path in it is absolute, so a prefix can be moved.

include(CMakePackageConfigHelpers)

install(TARGETS firn firn-bench firn-scaling-plot DESTINATION bin)
install(TARGETS firn_library EXPORT firn DESTINATION lib)
install(DIRECTORY include/ DESTINATION include)
install(EXPORT firn NAMESPACE firn:: FILE firn-config.cmake DESTINATION lib/cmake/firn)
write_basic_package_version_file(firn-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/firn-config-version.cmake DESTINATION lib/cmake/firn)
install(DIRECTORY configs slurm examples DESTINATION share/firn USE_SOURCE_PERMISSIONS)
install(FILES packaging/completion.bash DESTINATION share/bash-completion/completions RENAME firn)
install(DIRECTORY docs DESTINATION share/doc/firn)
install(FILES README.md LICENSE CITATION.cff DESTINATION share/doc/firn)
install(FILES LICENSE DESTINATION share/doc/firn RENAME copyright)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The firn developers")
set(CPACK_PACKAGE_VENDOR "The firn developers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "openmpi-bin, fonts-dejavu-core, fonts-droid-fallback, ca-certificates, tzdata")  # what no library names
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "grass-core, time, bash-completion")
include(CPack)
