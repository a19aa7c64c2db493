add_executable(ranking-bench Ranking.cpp)
target_link_libraries(ranking-bench PRIVATE culprit::culprit fmt::fmt)
