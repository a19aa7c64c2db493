# What `cmake --install` and `cpack` deliver.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

add_executable(describe-commands Describe.cpp)
target_link_libraries(describe-commands PRIVATE culprit::culprit fmt::fmt)
set(here ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(OUTPUT culprit.1 culprit.bash _culprit options.md
  COMMAND describe-commands ${here} DEPENDS describe-commands VERBATIM)
add_custom_target(installable ALL DEPENDS culprit culprit.1)

set(data ${CMAKE_INSTALL_DATADIR})
install(TARGETS culprit)
install(FILES ${here}/culprit.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${here}/culprit.bash DESTINATION ${data}/bash-completion/completions RENAME culprit)
# Debian's zsh looks in the first below /usr, and every zsh in the second below /usr/local.
install(FILES ${here}/_culprit DESTINATION ${data}/zsh/vendor-completions)
install(FILES ${here}/_culprit DESTINATION ${data}/zsh/site-functions)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/rules DESTINATION ${data}/culprit)
install(FILES ${PROJECT_SOURCE_DIR}/scripts/buildbot/culprit_builder.py DESTINATION ${data}/culprit)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md
  DESTINATION ${data}/doc/culprit)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${data}/doc/culprit RENAME copyright)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${data}/doc/culprit)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/culprit)
install(TARGETS culprit_library EXPORT culpritTargets)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/culprit TYPE INCLUDE)
install(EXPORT culpritTargets NAMESPACE culprit:: DESTINATION ${package})
configure_file(culpritConfig.cmake.in culpritConfig.cmake @ONLY)
write_basic_package_version_file(culpritConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${here}/culpritConfig.cmake ${here}/culpritConfigVersion.cmake
  ${PROJECT_SOURCE_DIR}/third_party/Dependencies.cmake DESTINATION ${package})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The culprit project" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "find the commit behind a failing LLVM build")
set(CPACK_PACKAGE_DESCRIPTION "Reads a Buildbot or premerge failure, maps its lit tests to code,
and rebuilds and re-runs them across commits to say which one did it and why.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "git (>= 1:2.38), cmake, ninja-build, python3, g++ | c++-compiler, ca-certificates")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ccache, mold | lld")
# Only a program that links the library needs these.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "llvm-${LLVM_VERSION_MAJOR}-dev, libzstd-dev, zlib1g-dev, \
libgit2-dev, libcurl4-openssl-dev, libre2-dev, libfmt-dev, libtomlplusplus-dev, libarchive-dev, \
libexpat1-dev, libicu-dev, libsqlite3-dev, libsqlitecpp-dev, pkg-config")
set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
include(CPack)
