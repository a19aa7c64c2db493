culprit_find_config(doctest 2.4)
find_package(ZLIB 1.2 REQUIRED)

# bench/ runs it too.
add_library(simulation OBJECT bisect/Simulation.cpp bisect/NumberSimulation.cpp)
target_include_directories(simulation PUBLIC .)
target_link_libraries(simulation PUBLIC culprit::culprit fmt::fmt nlohmann_json::nlohmann_json)

file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS *Test.cpp)
add_executable(unit-tests Main.cpp ${unit_sources})
# Main.cpp includes doctest with other settings than the rest, and the tests share local names.
set_target_properties(unit-tests PROPERTIES UNITY_BUILD OFF)
target_include_directories(unit-tests PRIVATE .)
target_compile_definitions(unit-tests PRIVATE TESTS_DIRECTORY="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(unit-tests PRIVATE
  simulation culprit::culprit doctest::doctest fmt::fmt nlohmann_json::nlohmann_json SQLiteCpp ZLIB::ZLIB)
target_precompile_headers(unit-tests PRIVATE ${CULPRIT_COMMON_HEADERS})
# Optimising doctest's macros takes longer than it saves.
target_compile_options(unit-tests PRIVATE -O0)
if(CULPRIT_SANITIZE)
  # Under a sanitizer the simulation takes minutes.
  set(excluded --test-case-exclude=simulation*)
endif()
list(TRANSFORM unit_sources REPLACE "^.*/([^/]+)/[^/]+$" "\\1" OUTPUT_VARIABLE suites)
list(REMOVE_DUPLICATES suites)
foreach(suite IN LISTS suites)
  add_test(NAME unit.${suite} COMMAND unit-tests --source-file=*/tests/${suite}/* ${excluded})
  set_tests_properties(unit.${suite} PROPERTIES LABELS sanitized)
endforeach()

add_library(fuzz-parsers-code OBJECT log/Fuzz.cpp)
target_link_libraries(fuzz-parsers-code PUBLIC culprit::culprit)
# Without CULPRIT_FUZZERS the library counts no coverage, which is enough to run the seeds.
if(CULPRIT_FUZZERS OR (CULPRIT_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang"))
  target_compile_options(fuzz-parsers-code PRIVATE -fsanitize=fuzzer-no-link)
  add_executable(fuzz-parsers)
  target_link_libraries(fuzz-parsers PRIVATE fuzz-parsers-code)
  target_link_options(fuzz-parsers PRIVATE -fsanitize=fuzzer)
  add_test(NAME fuzz.seeds COMMAND fuzz-parsers -runs=0 ${CMAKE_CURRENT_SOURCE_DIR}/log/cases)
  set_tests_properties(fuzz.seeds PROPERTIES LABELS sanitized)
endif()

# These run the program on generated repositories, with real git, CMake, Ninja, lit and Buildbot.
# Debian's own Python comes first, because it is the one that has Selenium.
find_program(Python3_EXECUTABLE python3 HINTS /usr/bin)
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
file(GLOB_RECURSE stories CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
set(environment CULPRIT=$<TARGET_FILE:culprit> CULPRIT_BUILD=${PROJECT_BINARY_DIR}
  PYTHONPATH=${PROJECT_SOURCE_DIR}/scripts:${CMAKE_CURRENT_SOURCE_DIR}
  CCACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/ccache
  PYTHONPYCACHEPREFIX=${CMAKE_CURRENT_BINARY_DIR}/python-cache)
foreach(story IN LISTS stories)
  cmake_path(GET story STEM module)
  cmake_path(GET story PARENT_PATH folder)
  string(REPLACE "test_" "story." name ${module})
  add_test(NAME ${name} COMMAND Python3::Interpreter -m unittest --verbose ${module}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
  set_tests_properties(${name} PROPERTIES TIMEOUT 1200 ENVIRONMENT "${environment}")
  # These need the bed of real LLVM source, so only 'scripts/test real' runs them.
  if(story MATCHES "^real/")
    set_tests_properties(${name} PROPERTIES LABELS real TIMEOUT 3600)
  endif()
endforeach()
# 'scripts/test quick' leaves these out. They start first, so that no core idles at the end.
set_tests_properties(story.few_builds story.remote story.nightly story.buildbot story.install
  story.surviving story.verdicts story.changing_machine story.manual story.stale_folders
  story.several_culprits story.warm_start story.shortcuts story.kinds_of_failure
  story.innocent story.unseen_inputs story.secrets story.transplant story.advice
  story.owner story.everyday story.check story.kinds_of_bot story.like_the_bot story.reproduce
  story.isolate story.measure story.git_bisect
  PROPERTIES LABELS slow COST 1000)
# These need Buildbot, Chromium, Clang, dpkg or cross compilers, which scripts/set-up gets only from Debian.
set_property(TEST story.buildbot story.install story.kinds_of_bot story.kinds_of_failure
  story.like_the_bot story.nightly story.page story.remote story.reproduce story.isolate story.measure
  APPEND PROPERTY LABELS debian)
