find_package(CURL 7.85 REQUIRED)

add_layer(guide_model agent.cpp anthropic.cpp conversation.cpp http.cpp keys.cpp openai.cpp)
target_link_libraries(guide_model PUBLIC guide_runner PRIVATE CURL::libcurl)
