#include "shell_registry/terminal/queries.hpp"

namespace shell_registry {
namespace {

/// A made-up cell size in pixels. It must not be 0, since programs divide by it.
constexpr Size cell_size{.cols = 8, .rows = 16};

std::string pair_of(int first, int second) {
  return std::to_string(first) + ';' + std::to_string(second);
}

std::string window_report(int kind, Size size) {
  switch (kind) {
    case 14:
      return "\x1b[4;" + pair_of(size.rows * cell_size.rows, size.cols * cell_size.cols) + 't';
    case 16:
      return "\x1b[6;" + pair_of(cell_size.rows, cell_size.cols) + 't';
    case 18:
      return "\x1b[8;" + pair_of(size.rows, size.cols) + 't';
    case 19:
      return "\x1b[9;" + pair_of(size.rows, size.cols) + 't';
    default:
      return {};
  }
}

std::string mode_report(int mode, const Modes& modes) {
  const auto on = modes.get(mode);
  return "\x1b[?" + pair_of(mode, on ? (*on ? 1 : 2) : 0) + "$y";
}

}  // namespace

std::string answer_csi(const Sequence& query, Size size, const Modes& modes, LazyScreen& screen) {
  const int kind = query.at(0);
  if (query.intermediate == '$' && query.prefix == '?' && query.final == 'p') return mode_report(kind, modes);
  if (query.intermediate != 0) return {};
  if (query.final == 'n' && kind == 6 && (query.prefix == 0 || query.prefix == '?')) {
    const Screen& now = screen.current();
    const std::string position = pair_of(now.row() + 1, std::min(now.column() + 1, size.cols));
    return (query.prefix == 0 ? "\x1b[" : "\x1b[?") + position + 'R';
  }
  if (query.prefix == 0) {
    if (query.final == 'n' && kind == 5) return "\x1b[0n";
    if (query.final == 'c' && kind == 0) return "\x1b[?62;22c";  // A VT220 with colour.
    if (query.final == 't') return window_report(kind, size);
  }
  // An answer that is echoed back has more values, and must not be answered in turn.
  if (query.prefix == '>' && kind == 0 && query.count == 1) {
    if (query.final == 'c') return "\x1b[>1;10;0c";
    if (query.final == 'q') return "\x1bP>|shell-registry\x1b\\";
  }
  return {};
}

std::string answer_osc(std::string_view query) {
  const bool background = query == "11;?";
  if (!background && query != "10;?" && query != "12;?") return {};
  return "\x1b]" + std::string(query.substr(0, 3)) +
         (background ? "rgb:0000/0000/0000" : "rgb:ffff/ffff/ffff") + "\x1b\\";
}

}  // namespace shell_registry
