add_executable(ranking-bench Ranking.cpp)
target_include_directories(ranking-bench PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(ranking-bench PRIVATE culprit::culprit fmt::fmt)
