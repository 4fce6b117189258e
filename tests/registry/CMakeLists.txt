add_suite(registry cleanup.cpp fake_host.cpp input.cpp paths.cpp selection.cpp timeouts.cpp)
target_link_libraries(test-registry PRIVATE shell_registry pty)
