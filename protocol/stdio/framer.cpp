#include "protocol/stdio/framer.hpp"

#include <algorithm>
#include <utility>

#include "base/strings.hpp"
#include "protocol/core/limits.hpp"

namespace mcp {
namespace {

constexpr std::size_t max_outline_bytes = 4096;

}  // namespace

std::optional<Frame> Framer::next(std::string_view& input) {
  while (!input.empty()) {
    const auto available = input.size();
    const auto piece = base::take_until(input, '\n');

    // Size comes first, so that the reason given does not depend on how the line was split.
    const auto fitting = piece.substr(0, limits::message_bytes - frame_.text.size());
    for (const char byte : fitting) measure(byte);
    if (fitting.size() < piece.size())
      refuse("is over " + std::to_string(limits::message_bytes >> 20) + " MiB");
    for (const char byte : piece.substr(fitting.size())) measure(byte);
    if (!frame_.refusal) frame_.text += piece;

    if (piece.size() == available) break;
    if (auto frame = finish()) return frame;
  }
  return std::nullopt;
}

std::optional<Frame> Framer::finish() {
  Frame frame = std::exchange(*this, {}).frame_;
  if (!frame.refusal && base::trim(base::without_bom(frame.text)).empty()) return std::nullopt;
  return frame;
}

void Framer::measure(char byte) {
  const auto depth_before = depth_;
  if (in_string_) {
    in_string_ = escaped_ || byte != '"';
    escaped_ = !escaped_ && byte == '\\';
  } else if (byte == '"') {
    in_string_ = true;
  } else if (byte == '}' || byte == ']') {
    if (depth_ > 0) --depth_;
  } else if (byte == '{' || byte == '[' || byte == ',') {
    if (byte != ',' && ++depth_ == limits::message_depth + 1) {
      refuse("is nested over " + std::to_string(limits::message_depth) + " deep");
    }
    if (++values_ == limits::message_values + 1) {
      refuse("holds over " + std::to_string(limits::message_values) + " values");
    }
  }
  if (std::min(depth_before, depth_) <= 1 && frame_.outline.size() < max_outline_bytes)
    frame_.outline += byte;
}

void Framer::refuse(std::string reason) {
  if (frame_.refusal) return;
  frame_.refusal = std::move(reason);
  std::string().swap(frame_.text);
}

}  // namespace mcp
