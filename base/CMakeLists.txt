add_layer(base . posix)
target_link_libraries(base PRIVATE Boost::headers)
