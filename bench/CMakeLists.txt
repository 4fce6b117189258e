add_layer(benchmark_rows bare_pty.cpp bulk.cpp contenders.cpp footprint.cpp latency.cpp log.cpp samples.cpp table.cpp)
target_link_libraries(benchmark_rows PUBLIC driver)

add_executable(shell-registry-bench main.cpp)
target_link_libraries(shell-registry-bench PRIVATE benchmark_rows)
add_dependencies(shell-registry-bench shell-registry)
