add_suite(programs floods.cpp interactive.cpp)
target_link_libraries(test-programs PRIVATE harness)
target_compile_definitions(test-programs PRIVATE SANITIZED=$<BOOL:${SHELL_REGISTRY_SANITIZE}>)
