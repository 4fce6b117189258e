# The sanitizers are for the server. Instrumenting its test clients too would take CI past its time.
add_compile_options(-fno-sanitize=all)
add_subdirectory(driver)

# The runner spends its time waiting for servers, so optimising it would only slow the build.
add_compile_options(-O0)
add_subdirectory(format)
add_subdirectory(runner)
add_subdirectory(model)
add_subdirectory(cli)
