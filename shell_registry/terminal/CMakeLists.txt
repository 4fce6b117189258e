add_layer(terminal echo_filter.cpp highlights.cpp keys.cpp lazy_screen.cpp marks.cpp modes.cpp pen.cpp picture.cpp
          queries.cpp row.cpp screen.cpp terminal.cpp transcript.cpp transcript_redraws.cpp
          unicode.cpp)
target_link_libraries(terminal PRIVATE PkgConfig::tsm Boost::headers)
