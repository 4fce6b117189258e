#include "shell_registry/files/encoding.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"

namespace shell_registry {
namespace {

constexpr std::string_view mark_character = "\uFEFF";

}  // namespace

std::optional<Encoding> Encoding::named(const std::string& name) {
  // With //IGNORE or //TRANSLIT, iconv would lose characters.
  if (name.empty() || name.find_first_of(std::string_view("/\0", 2)) != std::string::npos)
    return std::nullopt;
  std::string bare = base::lower_case(name);
  std::erase_if(bare, [](char byte) { return !base::is_letter_or_digit(byte); });
  if (base::among(bare, "utf16 utf32")) return Encoding("UTF-" + bare.substr(3) + "LE", true);
  // Python's latin-1 and utf-16-le are latin1 and utf16le to iconv.
  for (const std::string& spelling : {name, bare}) {
    const bool is_known = !spelling.empty() && base::Transcoder::open(spelling, "UTF-8") &&
                          base::Transcoder::open("UTF-8", spelling);
    if (is_known) return Encoding(spelling, false);
  }
  return std::nullopt;
}

void Encoding::take_byte_order(std::string_view& start) {
  if (!is_marked_) return;
  std::string mark = byte_order_mark();
  if (std::ranges::equal(mark.rbegin(), mark.rend(), start.begin(), start.substr(0, mark.size()).end())) {
    name_.replace(name_.size() - 2, 2, "BE");
    mark = byte_order_mark();
  }
  if (start.starts_with(mark)) start.remove_prefix(mark.size());
}

std::string Encoding::byte_order_mark() const {
  return is_marked_ ? encode(mark_character).value_or("") : "";
}

std::optional<std::string> Encoding::encode(std::string_view text) const {
  base::Transcoder encoder = base::Transcoder::open("UTF-8", name_).value();
  std::string bytes;
  return encoder.convert(text, bytes) && encoder.finish(bytes) ? std::optional(std::move(bytes))
                                                               : std::nullopt;
}

base::Transcoder Encoding::decoder() const {
  return base::Transcoder::open(name_, "UTF-8").value();
}

std::string_view Decoder::decode(std::string_view bytes, bool is_last) {
  text_.clear();
  if (invalid_at_) return text_;
  if (!transcoder_) {
    const std::size_t size = bytes.size();
    if (offset_ == 0) encoding_.take_byte_order(bytes);
    offset_ += size - bytes.size();
    transcoder_ = encoding_.decoder();
  }
  // The result is checked as well, since glibc lets code points through that are past the end of Unicode.
  if (!transcoder_->convert(bytes, text_) || (is_last && !transcoder_->finish(text_)) ||
      !base::utf8::is_valid(text_))
    invalid_at_ = offset_ + transcoder_->position();
  return text_;
}

}  // namespace shell_registry
