#include "shell_registry/secrets/private_key.hpp"

#include <algorithm>

#include "base/ascii.hpp"

namespace shell_registry {
namespace {

constexpr std::string_view private_key_name = "private key";
constexpr std::size_t max_block_bytes = 32 << 10;
/// For "OPENSSH ", "ENCRYPTED " and the like, with colours.
constexpr std::size_t max_key_type_bytes = 40;
/// A run of base64 counts as key material from this length on. The shorter length is enough while the text
/// has nothing that a key could not have.
constexpr std::size_t key_material_run = 40;
constexpr std::size_t short_material_run = 16;
/// A key block has a few lines without key material: headers, a blank line, a short last line and a checksum.
/// After more than this many, the block has ended.
constexpr int max_other_lines = 8;

/// `-----BEGIN RSA PRIVATE KEY-----`, or the same with another `start`.
SecretMatch match_key_marker(std::string_view bytes, std::size_t at, std::string_view start) {
  const SecretMatch opening = match_spelling(bytes, at, start);
  if (opening.end == 0) return opening;
  for (at = opening.end; at < opening.end + max_key_type_bytes; ++at) {
    for (const std::string_view ending : {"PRIVATE KEY-----", "PRIVATE KEY BLOCK-----"}) {
      if (const SecretMatch rest = match_spelling(bytes, at, ending); rest.end != 0 || rest.hold) return rest;
    }
    if (bytes[at] == '-' || bytes[at] == '\n') break;
  }
  return {};
}

/// Judges the text after a block's first line, a character at a time.
struct KeyBody {
  void take(char byte, std::size_t at) {
    const bool is_base64 = base::is_letter_or_digit(byte) || byte == '+' || byte == '/' || byte == '=';
    run = is_base64 ? run + 1 : 0;
    if (run >= (is_odd ? key_material_run : short_material_run)) material_end = at + 1;
    if (run >= (line_is_odd ? key_material_run : short_material_run)) other_lines = 0;
    if (byte == '\n') {
      ++other_lines;
      line_is_odd = false;
    } else if (!is_base64 && std::string_view(" \t\r\\-_.").find(byte) == std::string_view::npos) {
      line_is_odd = is_odd = true;
    }
  }

  std::size_t run = 0;
  /// Just past the latest key material; 0 if there has been none.
  std::size_t material_end = 0;
  int other_lines = 0;
  /// The current line, or any line so far, has a character that no key has, as source code or a prompt does.
  bool line_is_odd = false;
  bool is_odd = false;
};

}  // namespace

SecretMatch match_private_key(std::string_view bytes, std::size_t at) {
  const SecretMatch first_line = match_key_marker(bytes, at, private_key_prefix);
  if (first_line.end == 0) return {.hold = std::min<std::optional<Duration>>(first_line.hold, hold::briefly)};

  KeyBody body;
  for (at = first_line.end; at < first_line.end + max_block_bytes && body.other_lines <= max_other_lines;) {
    if (at == bytes.size())
      return {body.material_end, private_key_name, body.line_is_odd ? hold::a_while : hold::longest};
    if (bytes[at] == '-') {
      if (bytes.substr(at).starts_with(private_key_prefix)) break;
      const SecretMatch last_line = match_key_marker(bytes, at, "-----END ");
      if (last_line.hold) return {body.material_end, private_key_name, hold::longest};
      if (last_line.end != 0) return {body.material_end != 0 ? last_line.end : 0, private_key_name};
    }
    if (const Gap gap = bytes[at] == '\033' ? gap_at(bytes, at) : Gap{at}; gap.end > at) {
      if (gap.leaves_row) body.take('\n', at);
      at = gap.end;
    } else {
      body.take(bytes[at], at);
      ++at;
    }
  }
  return {body.material_end, private_key_name};
}

}  // namespace shell_registry
