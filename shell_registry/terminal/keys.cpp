#include "shell_registry/terminal/keys.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/ascii.hpp"
#include "base/utf8.hpp"

namespace shell_registry {
namespace {

/// The bits of xterm's modifier parameter.
enum Modifier : unsigned { shift = 1, alt = 2, ctrl = 4 };

struct ModifierName {
  std::string_view name;
  Modifier modifier;
};
constexpr auto modifier_names = std::to_array<ModifierName>({{"shift", shift},
                                                             {"alt", alt},
                                                             {"meta", alt},
                                                             {"option", alt},
                                                             {"m", alt},
                                                             {"ctrl", ctrl},
                                                             {"control", ctrl},
                                                             {"c", ctrl}});

/// A key that sends a sequence: `ESC [ NUMBER ~`, or one that ends in a letter.
struct FunctionKey {
  std::string_view name;
  int number;
  char final;
};
constexpr auto function_keys = std::to_array<FunctionKey>({
    {"up", 1, 'A'},     {"down", 1, 'B'}, {"right", 1, 'C'},    {"left", 1, 'D'}, {"home", 1, 'H'},
    {"end", 1, 'F'},    {"ins", 2, '~'},  {"insert", 2, '~'},   {"del", 3, '~'},  {"delete", 3, '~'},
    {"pageup", 5, '~'}, {"pgup", 5, '~'}, {"pagedown", 6, '~'}, {"pgdn", 6, '~'}, {"f1", 1, 'P'},
    {"f2", 1, 'Q'},     {"f3", 1, 'R'},   {"f4", 1, 'S'},       {"f5", 15, '~'},  {"f6", 17, '~'},
    {"f7", 18, '~'},    {"f8", 19, '~'},  {"f9", 20, '~'},      {"f10", 21, '~'}, {"f11", 23, '~'},
    {"f12", 24, '~'},
});

struct CharacterKey {
  std::string_view name;
  char byte;
};
constexpr auto character_keys = std::to_array<CharacterKey>({{"enter", '\r'},
                                                             {"return", '\r'},
                                                             {"tab", '\t'},
                                                             {"escape", '\x1b'},
                                                             {"esc", '\x1b'},
                                                             {"backspace", '\x7f'},
                                                             {"space", ' '}});

/// Lower case, with Page_Up, "page up" and ArrowUp spelt as in the tables.
std::string canonical_key_name(std::string_view name) {
  std::string plain;
  for (const unsigned char byte : name) {
    if (byte != ' ' && byte != '_') plain += static_cast<char>(std::tolower(byte));
  }
  if (plain.starts_with("arrow")) plain.erase(0, 5);
  return plain;
}

unsigned take_modifiers(std::string_view& name) {
  if (name.size() == 2 && name.front() == '^') {
    name.remove_prefix(1);
    return ctrl;
  }
  unsigned modifiers = 0;
  for (std::size_t end = 0; (end = name.find_first_of("+-")) != std::string_view::npos;) {
    const auto* known =
        std::ranges::find(modifier_names, canonical_key_name(name.substr(0, end)), &ModifierName::name);
    if (known == modifier_names.end()) break;
    modifiers |= known->modifier;
    name.remove_prefix(end + 1);
  }
  return modifiers;
}

Key in_any_mode(const std::string& bytes) {
  return {bytes, bytes};
}

Key function_key(const FunctionKey& key, unsigned modifiers) {
  const std::string numbered = "\x1b[" + std::to_string(key.number);
  if (modifiers != 0) return in_any_mode(numbered + ';' + std::to_string(modifiers + 1) + key.final);
  if (key.final == '~') return in_any_mode(numbered + '~');
  const std::string application = std::string("\x1bO") + key.final;
  if (key.name.starts_with('f')) return in_any_mode(application);
  return {std::string("\x1b[") + key.final, application};
}

std::optional<char> with_control(char byte) {
  if (base::is_letter(byte) || (byte >= '@' && byte <= '_')) {
    return static_cast<char>(byte & 0x1F);
  }
  switch (byte) {
    case ' ':
      return '\0';
    case '/':
      return '\x1f';
    case '?':
      return '\x7f';
    case '\x7f':
      return '\b';
    case '\r':
    case '\t':
      return byte;
    default:
      return std::nullopt;
  }
}

std::optional<Key> character_key(std::string bytes, unsigned modifiers) {
  if ((modifiers & ctrl) != 0) {
    const auto control = with_control(bytes.front());
    if (!control) return std::nullopt;
    bytes = *control;
  }
  if ((modifiers & shift) != 0) {
    bytes.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(bytes.front())));
    if (bytes == "\t") bytes = "\x1b[Z";
  }
  return in_any_mode((modifiers & alt) != 0 ? '\x1b' + bytes : bytes);
}

}  // namespace

std::optional<Key> Key::parse(std::string_view name) {
  const unsigned modifiers = take_modifiers(name);
  const std::string plain = canonical_key_name(name);
  if (const auto* key = std::ranges::find(function_keys, plain, &FunctionKey::name);
      key != function_keys.end()) {
    return function_key(*key, modifiers);
  }
  if (const auto* key = std::ranges::find(character_keys, plain, &CharacterKey::name);
      key != character_keys.end()) {
    return character_key({key->byte}, modifiers);
  }
  if (name.empty() || name.size() != base::utf8::length(name.front())) return std::nullopt;
  // Alt+B names the key, not the capital; a letter on its own is typed as written.
  return character_key(modifiers != 0 && !plain.empty() ? plain : std::string(name), modifiers);
}

Key Key::enter() {
  return in_any_mode("\r");
}

std::string_view Key::names() {
  return "Enter, Tab, Escape, Backspace, Delete, Insert, Space, Up, Down, Left, Right, Home, End, PageUp, "
         "PageDown, F1-F12 or one character, each with any of Ctrl+, Alt+ and Shift+";
}

}  // namespace shell_registry
