add_layer(asciicast asciicast.cpp)
target_link_libraries(asciicast PUBLIC guide_format)

add_executable(replay replay.cpp)
target_link_libraries(replay PRIVATE asciicast)

add_suite(replay recordings_test.cpp)
target_link_libraries(test-replay PRIVATE asciicast harness)
target_compile_definitions(test-replay PRIVATE RECORDINGS_DIR="${CMAKE_CURRENT_SOURCE_DIR}/recordings")
add_dependencies(test-replay replay)
