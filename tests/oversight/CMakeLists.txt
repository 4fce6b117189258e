add_suite(oversight attach.cpp list.cpp person.cpp record.cpp sandbox.cpp)
target_link_libraries(test-oversight PRIVATE harness server)
target_include_directories(test-oversight PRIVATE ${PROJECT_SOURCE_DIR})
