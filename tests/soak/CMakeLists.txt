add_suite(soak agent.cpp episodes.cpp soak.cpp switchboard.cpp)
target_link_libraries(test-soak PRIVATE census)
