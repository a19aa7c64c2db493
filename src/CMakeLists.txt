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
# A folder is one unit, so the names in its anonymous namespaces have to differ.
foreach(source IN LISTS sources)
  string(REGEX MATCH "^[^/]+" folder ${source})
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
endforeach()

# Only a few folders work through much data. The others wait for builds and servers, and optimising
# them fully would only make a newcomer wait.
set(busy_folders "^(text|log|locate|search|history)/")
set(busy_sources ${sources})
list(FILTER busy_sources INCLUDE REGEX ${busy_folders})
list(FILTER sources EXCLUDE REGEX ${busy_folders})
add_library(culprit_busy OBJECT ${busy_sources})
add_library(culprit_library STATIC $<TARGET_OBJECTS:culprit_busy> ${sources})
target_compile_options(culprit_library PRIVATE $<$<CONFIG:Release>:-Og>)

foreach(target culprit_busy culprit_library)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
      $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
    PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
  target_include_directories(${target} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
  target_link_libraries(${target} PRIVATE ${CULPRIT_LIBRARIES})
  foreach(library IN LISTS CULPRIT_HEADER_LIBRARIES)
    target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:${library}>)
  endforeach()
  target_precompile_headers(${target} PRIVATE ${CULPRIT_COMMON_HEADERS})
endforeach()

add_library(culprit::culprit ALIAS culprit_library)
set_target_properties(culprit_library PROPERTIES OUTPUT_NAME culprit EXPORT_NAME culprit)
target_compile_features(culprit_library PUBLIC cxx_std_20)

add_executable(culprit main.cpp)
target_link_libraries(culprit PRIVATE culprit::culprit)
target_link_options(culprit PRIVATE LINKER:--gc-sections)

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(packaging)
endif()
