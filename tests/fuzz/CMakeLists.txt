add_link_options(-fsanitize=fuzzer)

add_executable(fuzz-output output.cpp)
target_link_libraries(fuzz-output PRIVATE output_support)

# Linking `server` would instrument the whole product for the sake of these three files.
set(readers destructive.cpp hazards.cpp simple_commands.cpp)
list(TRANSFORM readers PREPEND ${PROJECT_SOURCE_DIR}/server/safety/)
add_executable(fuzz-requests requests.cpp ${readers})
target_include_directories(fuzz-requests PRIVATE $<TARGET_PROPERTY:server,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(fuzz-requests PRIVATE protocol_support)
