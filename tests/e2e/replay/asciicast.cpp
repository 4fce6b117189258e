#include "tests/e2e/replay/asciicast.hpp"

#include "guides/runner/client/client.hpp"
#include "guides/runner/format/input_files.hpp"

namespace replay {

Recording read_recording(const std::filesystem::path& file) {
  using guide::Json;
  Recording recording;
  for (const auto& [number, line] : guide::read_entries(file)) {
    try {
      const Json entry = Json::parse(line);
      if (recording.cols == 0) {
        if (entry.at("version") != 2)
          throw guide::Malformed(file, number, "only asciicast v2 can be replayed");
        recording.cols = entry.at("width");
        recording.rows = entry.at("height");
      } else if (const Json& kind = entry.at(1); kind == "o" || kind == "i") {
        recording.events.push_back({number, kind == "i", entry.at(2)});
      }
    } catch (const Json::exception& error) {
      throw guide::Malformed(file, number, error.what());
    }
  }
  if (recording.cols == 0) throw guide::Malformed(file, 1, "there is no asciicast header");
  return recording;
}

}  // namespace replay
