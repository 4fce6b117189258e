add_layer(guide_runner comparison.cpp console.cpp data_reports.cpp markdown_report.cpp outcome.cpp schedule.cpp
          scripted.cpp stage.cpp)
target_link_libraries(guide_runner PUBLIC guide_format)
