add_executable(ranking-bench Ranking.cpp)
target_link_libraries(ranking-bench PRIVATE culprit::culprit fmt::fmt)
add_executable(mapping-bench Mapping.cpp)
target_link_libraries(mapping-bench PRIVATE culprit::culprit fmt::fmt)
add_executable(fit-mapping FitMapping.cpp)
target_link_libraries(fit-mapping PRIVATE culprit::culprit fmt::fmt)

add_executable(wrong-blames-bench WrongBlames.cpp)
target_link_libraries(wrong-blames-bench PRIVATE simulation fmt::fmt)
