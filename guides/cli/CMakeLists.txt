add_layer(guide_options options.cpp)
target_link_libraries(guide_options PUBLIC guide_model PRIVATE CLI11::CLI11)
target_compile_definitions(guide_options PRIVATE GUIDE_VERSION="${PROJECT_VERSION}")

add_executable(shell-registry-guide main.cpp)
target_link_libraries(shell-registry-guide PRIVATE guide_options)
