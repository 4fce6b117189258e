add_suite(shells bash.cpp commands.cpp fish.cpp input.cpp pwsh.cpp sh.cpp stopping.cpp table.cpp zsh.cpp)
target_link_libraries(test-shells PRIVATE harness)
# The longest suite, so CTest should start it first.
set_tests_properties(shells PROPERTIES COST 1000)
