add_layer(census census.cpp)
target_link_libraries(census PUBLIC harness)
target_compile_definitions(census PUBLIC SANITIZED=$<BOOL:${SHELL_REGISTRY_SANITIZE}>)

add_suite(machines endings.cpp faults.cpp machine.cpp packages.cpp remote.cpp startup.cpp)
target_link_libraries(test-machines PRIVATE census)
