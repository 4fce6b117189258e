add_layer(protocol
  approvals.cpp arguments.cpp call.cpp calls.cpp catalog.cpp client.cpp framer.cpp jsonrpc.cpp request.cpp
  roots.cpp session.cpp stdio_transport.cpp stream.cpp text.cpp uri.cpp)
target_link_libraries(protocol PUBLIC nlohmann_json::nlohmann_json PRIVATE Boost::headers Threads::Threads)
