add_layer(driver client.cpp match.cpp process.cpp scratch.cpp wait.cpp)
target_link_libraries(driver PUBLIC nlohmann_json::nlohmann_json Threads::Threads)
