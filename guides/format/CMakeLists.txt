pkg_check_modules(cmark REQUIRED IMPORTED_TARGET GLOBAL libcmark-gfm)
find_library(CMARK_EXTENSIONS cmark-gfm-extensions HINTS ${cmark_LIBRARY_DIRS} REQUIRED)

add_layer(guide_format collection.cpp guide.cpp known_failures.cpp labels.cpp markdown.cpp operators.cpp
          placeholders.cpp step.cpp text.cpp)
target_link_libraries(guide_format PUBLIC driver Boost::headers PkgConfig::re2
                      PRIVATE ${CMARK_EXTENSIONS} PkgConfig::cmark)
