add_layer(output blocks.cpp disk.cpp echo.cpp log.cpp output.cpp pattern.cpp readers.cpp sieve.cpp spool.cpp store.cpp
          summary.cpp text.cpp watch.cpp)
target_link_libraries(output PUBLIC terminal PRIVATE PkgConfig::re2)
