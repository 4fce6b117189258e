add_suite(terminal input.cpp marks.cpp screen.cpp transcript.cpp)
target_link_libraries(test-terminal PRIVATE terminal)
