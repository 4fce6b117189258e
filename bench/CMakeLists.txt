add_layer(benchmark_rows . ../tests/support/harness/sshd.?pp)
target_link_libraries(benchmark_rows PUBLIC guide_client)

add_executable(shell-registry-bench main.cpp)
target_link_libraries(shell-registry-bench PRIVATE benchmark_rows)
add_dependencies(shell-registry-bench shell-registry)
