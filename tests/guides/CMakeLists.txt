add_layer(guide_test_support mock_provider.cpp workbench.cpp)
target_link_libraries(guide_test_support PUBLIC guide_format harness)
add_dependencies(guide_test_support shell-registry-guide)

add_suite(runner format_test.cpp model_test.cpp runner_test.cpp)
target_link_libraries(test-runner PRIVATE guide_test_support)
target_compile_definitions(test-runner PRIVATE FIXTURES_DIR="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")

# The scenarios mostly wait, so more of them fit than there are cores.
add_test(NAME guides COMMAND shell-registry-guide --parallel 4 --output ${PROJECT_BINARY_DIR}/guide-reports
                             ${PROJECT_SOURCE_DIR}/guides)
set_tests_properties(guides PROPERTIES TIMEOUT 600)
