#include "bench/log.hpp"

#include <cstdio>
#include <fstream>

#include "base/posix/descriptor.hpp"

namespace bench {

std::string log_lines(std::uint64_t first, std::uint64_t count, Style style) {
  const auto paint = [style](const char* code) { return style == Style::coloured ? code : ""; };
  std::string text;
  for (unsigned long long number = first; number < first + count; ++number) {
    const bool failed = number % 50'000 == 0;
    char line[200];
    const int length = std::snprintf(
        line, sizeof line, "%s12:%02llu:%02llu.%03llu%s %s%s%s worker-%llu request %llu GET /items/%llu %s\n",
        paint("\033[2m"), number / 60'000 % 60, number / 1000 % 60, number % 1000, paint("\033[0m"),
        paint(failed ? "\033[1;31m" : "\033[32m"), failed ? "ERROR" : "INFO", paint("\033[0m"), number % 8,
        number, number * 7919 % 100'000, failed ? "connection refused" : "served from the cache");
    text.append(line, length);
  }
  return text;
}

std::string seq_lines(int last) {
  std::string text;
  for (int number = 1; number <= last; ++number) text.append(std::to_string(number)) += '\n';
  return text;
}

LogFile write_log(const guide::Scratch& scratch, std::uint64_t megabytes, Style style) {
  constexpr std::uint64_t lines_a_write = 100;
  LogFile log{.name = std::to_string(megabytes) + (style == Style::coloured ? "-coloured.log" : ".log")};
  std::ofstream file(scratch.work / log.name);
  for (; log.bytes < megabytes * megabyte; log.lines += lines_a_write) {
    const std::string text = log_lines(log.lines + 1, lines_a_write, style);
    file << text;
    log.bytes += text.size();
  }
  if (!file.flush()) throw base::system_failure("cannot write " + (scratch.work / log.name).string());
  return log;
}

}  // namespace bench
