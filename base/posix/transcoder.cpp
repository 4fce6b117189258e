#include "base/transcoder.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include <iconv.h>

namespace base {
namespace {

/// musl and macOS write a substitute for a character that the encoding lacks, and only count it. That count
/// is lost if the output fills up, so the input goes in pieces whose output is sure to fit.
constexpr std::size_t piece_bytes = 1 << 10;

/// Without `input`, this only returns to the initial shift state. Returns 0 or an errno.
int run_iconv(void* state, char** input, std::size_t* input_left, std::string& output) {
  std::array<char, 16 * piece_bytes> buffer;
  char* end = buffer.data();
  std::size_t room = buffer.size();
  const auto substitutes =
      static_cast<std::ptrdiff_t>(::iconv(static_cast<iconv_t>(state), input, input_left, &end, &room));
  const int failure = substitutes < 0 ? errno : substitutes > 0 ? EILSEQ : 0;
  output.append(buffer.data(), end);
  return failure;
}

}  // namespace

std::optional<Transcoder> Transcoder::open(const std::string& from, const std::string& to) {
  const iconv_t state = ::iconv_open(to.c_str(), from.c_str());
  if (reinterpret_cast<std::intptr_t>(state) == -1) return std::nullopt;
  return Transcoder(State(state, [](void* opened) { ::iconv_close(static_cast<iconv_t>(opened)); }));
}

bool Transcoder::convert(std::string_view bytes, std::string& output) {
  for (; !bytes.empty(); bytes.remove_prefix(std::min(bytes.size(), piece_bytes))) {
    unfinished_ += bytes.substr(0, piece_bytes);
    char* next = unfinished_.data();
    std::size_t left = unfinished_.size();
    const int failure = run_iconv(state_.get(), &next, &left, output);
    position_ += unfinished_.size() - left;
    unfinished_.erase(0, unfinished_.size() - left);
    if (failure != 0 && failure != EINVAL) return false;
  }
  return true;
}

bool Transcoder::finish(std::string& output) {
  return unfinished_.empty() && run_iconv(state_.get(), nullptr, nullptr, output) == 0;
}

}  // namespace base
