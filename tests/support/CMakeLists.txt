add_library(test_main STATIC main.cpp)
publish_headers(test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/catch.hpp)
target_link_libraries(test_main PUBLIC Catch2::Catch2)
target_compile_definitions(test_main PUBLIC CATCH2_MAJOR=${Catch2_VERSION_MAJOR}
                                            SANITIZED=$<BOOL:${SHELL_REGISTRY_SANITIZE}>)

add_layer(harness harness)
target_link_libraries(harness PUBLIC guide_client test_main)
target_compile_definitions(harness PRIVATE PROGRAMS_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
add_dependencies(harness shell-registry)

# The fuzzers share these two with the unit tests.
add_layer(protocol_support protocol)
target_link_libraries(protocol_support PUBLIC protocol)
add_layer(output_support output)
target_link_libraries(output_support PUBLIC output PRIVATE Boost::headers)
