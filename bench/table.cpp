#include "bench/table.hpp"

#include <sstream>

namespace bench {

std::string number_text(double number) {
  std::ostringstream text;
  text.precision(number < 999.5 ? 3 : 0);
  if (number >= 999.5) text << std::fixed;
  text << number;
  return text.str();
}

std::string time_text(Seconds time) {
  return time < Seconds(1) ? number_text(time.count() * 1000) + " ms" : number_text(time.count()) + " s";
}

std::string bytes_text(std::size_t bytes) {
  return std::to_string(bytes) + " B";
}

std::string megabytes_text(double megabytes) {
  return number_text(megabytes) + " MB";
}

PerContender<std::string> medians(const std::vector<Samples>& samples) {
  PerContender<std::string> figures;
  for (std::size_t column = 0; column < figures.size() && column < samples.size(); ++column)
    if (!samples[column].times.empty()) figures[column] = time_text(samples[column].median());
  return figures;
}

std::string verdict(bool holds) {
  return holds ? "holds" : "**misses**";
}

Row compare(std::string measure, PerContender<std::string> figures, double ratio, double limit,
            const std::string& baseline) {
  return {std::move(measure), std::move(figures), "at most " + number_text(limit) + " × " + baseline,
          verdict(ratio <= limit) + ": " + number_text(ratio) + " ×"};
}

Row against(std::string measure, Seconds own, Seconds other, const std::string& its_name, double limit) {
  return compare(std::move(measure), {time_text(own)}, own / other, limit,
                 its_name + " (" + time_text(other) + ")");
}

std::string table_heading() {
  return table_line({"Measure",
                     {"shell-registry", "Bare PTY", "mcp-server-commands", "terminalcp"},
                     "Target",
                     "Result"}) +
         table_line({"---", {"--:", "--:", "--:", "--:"}, "---", "---"});
}

std::string table_line(const Row& row) {
  std::string line = "| " + row.measure;
  for (const auto& figure : row.figures) line.append(" | ") += figure;
  return line + " | " + row.target + " | " + row.result + " |\n";
}

}  // namespace bench
