#include "base/transcoder.hpp"

#include "base/windows/charset.hpp"

namespace base {
namespace {

struct Charsets {
  Charset from;
  Charset to;
};

}  // namespace

std::optional<Transcoder> Transcoder::open(const std::string& from, const std::string& to) {
  const auto source = Charset::named(from);
  const auto target = Charset::named(to);
  if (!source || !target) return std::nullopt;
  return Transcoder(
      State(new Charsets{*source, *target}, [](void* state) { delete static_cast<Charsets*>(state); }));
}

bool Transcoder::convert(std::string_view bytes, std::string& output) {
  const auto& [from, to] = *static_cast<const Charsets*>(state_.get());
  const std::string joined = std::move(unfinished_.append(bytes));
  unfinished_.clear();
  for (std::string_view rest = joined; !rest.empty();) {
    const auto character = from.decode(rest);
    if (!character) {
      // Too few bytes to be sure that they are invalid wait for more, or for `finish`.
      unfinished_ = rest.substr(0, Charset::max_character_bytes);
      return rest.size() < Charset::max_character_bytes;
    }
    if (!to.encode(character->code, output)) return false;
    rest.remove_prefix(character->length);
    position_ += character->length;
  }
  return true;
}

bool Transcoder::finish(std::string& /*output*/) {
  return unfinished_.empty();
}

}  // namespace base
