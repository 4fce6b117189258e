add_layer(protocol . core stdio)
target_link_libraries(protocol PUBLIC base nlohmann_json::nlohmann_json PRIVATE Boost::headers Threads::Threads)
