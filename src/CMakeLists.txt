# The default rules and the page's assets are compiled in, so the program works from any directory.
function(read_as_literal path variable)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} text)
  set(${variable} "R\"embedded(${text})embedded\"" PARENT_SCOPE)
endfunction()

file(GLOB rule_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rules/*.toml)
set(embedded_rules "")
foreach(path IN LISTS rule_files)
  cmake_path(GET path FILENAME name)
  read_as_literal(${path} literal)
  string(APPEND embedded_rules "{\"${name}\", ${literal}},\n")
endforeach()
file(CONFIGURE OUTPUT generated/DefaultRules.inc CONTENT "@embedded_rules@" @ONLY)
foreach(name page.css page.js)
  read_as_literal(${CMAKE_CURRENT_SOURCE_DIR}/report/${name} literal)
  file(CONFIGURE OUTPUT generated/${name}.inc CONTENT "@literal@" @ONLY)
endforeach()
file(CONFIGURE OUTPUT generated/Version.inc CONTENT "\"${PROJECT_VERSION}\"\n")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER sources EXCLUDE REGEX "^(main\\.cpp|packaging/)")
add_library(culprit_library STATIC ${sources})
add_library(culprit::culprit ALIAS culprit_library)
set_target_properties(culprit_library PROPERTIES OUTPUT_NAME culprit EXPORT_NAME culprit)
target_compile_features(culprit_library PUBLIC cxx_std_20)
target_include_directories(culprit_library
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
  PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_include_directories(culprit_library SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(culprit_library PRIVATE ${CULPRIT_LIBRARIES})
foreach(library IN LISTS CULPRIT_HEADER_LIBRARIES)
  target_link_libraries(culprit_library PRIVATE $<BUILD_INTERFACE:${library}>)
endforeach()
# Only the mail reader sees the headers of GMime and GLib.
list(TRANSFORM gmime_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE gmime_headers)
set_source_files_properties(log/containers/Mail.cpp PROPERTIES COMPILE_OPTIONS "${gmime_headers}")

target_precompile_headers(culprit_library PRIVATE ${CULPRIT_COMMON_HEADERS})

# With CMAKE_UNITY_BUILD a folder is one unit, except log, whose readers share their local names.
set_target_properties(culprit_library PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS sources)
  string(REGEX MATCH "^[^/]+" folder ${source})
  if(NOT folder STREQUAL "log")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
  endif()
endforeach()

add_executable(culprit main.cpp)
target_link_libraries(culprit PRIVATE culprit::culprit)
target_link_options(culprit PRIVATE LINKER:--gc-sections)

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(packaging)
endif()
