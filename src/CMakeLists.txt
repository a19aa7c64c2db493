# The default rules are compiled in, so the program works from any directory.
file(GLOB rule_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rules/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${rule_files})
set(embedded_rules "")
foreach(path IN LISTS rule_files)
  cmake_path(GET path FILENAME name)
  file(READ ${path} text)
  string(APPEND embedded_rules "{\"${name}\", R\"rules(${text})rules\"},\n")
endforeach()
file(CONFIGURE OUTPUT generated/DefaultRules.inc CONTENT "@embedded_rules@" @ONLY)
file(CONFIGURE OUTPUT generated/Version.inc CONTENT "\"${PROJECT_VERSION}\"\n")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(culprit_library STATIC ${sources})
add_library(culprit::culprit ALIAS culprit_library)
set_target_properties(culprit_library PROPERTIES OUTPUT_NAME culprit EXPORT_NAME culprit)
target_compile_features(culprit_library PUBLIC cxx_std_20)
target_include_directories(culprit_library
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
  PRIVATE . ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_include_directories(culprit_library SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(culprit_library PRIVATE ${CULPRIT_LIBRARIES})
foreach(library IN LISTS CULPRIT_HEADER_LIBRARIES)
  target_link_libraries(culprit_library PRIVATE $<BUILD_INTERFACE:${library}>)
endforeach()

target_precompile_headers(culprit_library PRIVATE ${CULPRIT_COMMON_HEADERS})

add_executable(culprit main.cpp)
target_link_libraries(culprit PRIVATE culprit::culprit)
target_link_options(culprit PRIVATE LINKER:--gc-sections)
