find_package(Catch2 REQUIRED GLOBAL)

add_layer(test_main main.cpp)
target_link_libraries(test_main PUBLIC Catch2::Catch2)
target_compile_definitions(test_main PUBLIC CATCH2_MAJOR=${Catch2_VERSION_MAJOR})
