#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace replay {

/// An asciicast v2 file, without its timing.
struct Recording {
  struct Event {
    int line;
    bool is_input;
    std::string bytes;
  };

  int cols = 0, rows = 0;
  std::vector<Event> events;
};

/// Throws guide::Malformed.
[[nodiscard]] Recording read_recording(const std::filesystem::path& file);

}  // namespace replay
