#include "shell_registry/secrets/looks.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "base/ascii.hpp"
#include "base/strings.hpp"

namespace shell_registry {
namespace {

using base::is_capital;
using base::is_digit;
using base::is_letter;
using base::is_small;

/// For each letter, those that often follow it in English and in programs. Half of all pairs are here, so
/// random letters soon have one that is not.
constexpr std::array<std::string_view, 26> usual_followers{"bcdfgiklmnprstuvwxy",
                                                           "aceijloprsuy",
                                                           "acehiklmoprstuy",
                                                           "abcdefilmoprstu",
                                                           "abcdefghiklmnopqrstuvwxy",
                                                           "aefilorstuy",
                                                           "aeghilnorsu",
                                                           "aeilorstu",
                                                           "abcdefgklmnoprstvxz",
                                                           "aeou",
                                                           "aeilosu",
                                                           "abcdefilmnopstuvy",
                                                           "abcdeilmopstuy",
                                                           "acdefgiklmnoprstuvy",
                                                           "abcdefgiklmnoprstuvw",
                                                           "acdefhiloprstuy",
                                                           "u",
                                                           "abcdefgiklmnoprstuvwy",
                                                           "acdefghiklmnopstuwy",
                                                           "abcdefhilmnoprstuwy",
                                                           "abcdefgilmnprst",
                                                           "aeio",
                                                           "aehinors",
                                                           "ceipt",
                                                           "eilmnpst",
                                                           "aei"};

/// Examples and defaults are made of these, and so are the names of settings.
constexpr std::string_view example_words =
    "a abc access admin api app auth change changeme client db default demo dev development dummy enter "
    "example fake field goes here id in insecure is key local me my new not oauth old pass passphrase "
    "passwd password placeholder please private prod production random real refresh replace root sample "
    "secret secure set some string test testing the this to todo token user value with your";
/// A number after one of these is a part of a technical term.
constexpr std::string_view numbered_terms =
    "aes auth base crc ed es f float hs http i int ipv md oauth pbkdf pkcs python rs rsa s secp sha tls u "
    "uint utf v win x";

/// Longer than this, a run of letters is several words.
constexpr std::size_t max_word_letters = 20;
/// A run of this many letters that spell no word makes the whole value random.
constexpr std::size_t telling_letters = 12;

bool is_gibberish(std::string_view word) {
  std::size_t unusual = 0;
  for (std::size_t at = 1; at < word.size(); ++at)
    unusual += base::is_one_of(word[at], usual_followers[word[at - 1] - 'a']) ? 0 : 1;
  return unusual * 4 >= word.size();
}

/// Takes a number or a word off the front of `text`: `HTTPServer2` is HTTP, Server and 2.
std::string_view take_piece(std::string_view& text) {
  const auto run = [&](std::size_t from, bool (*is)(char)) {
    return static_cast<std::size_t>(std::find_if_not(text.begin() + from, text.end(), is) - text.begin());
  };
  std::size_t end = is_digit(text.front()) ? run(0, is_digit) : run(0, is_capital);
  if (!is_digit(text.front()) && end < text.size() && is_small(text[end]))
    end = end <= 1 ? run(end, is_small) : end - 1;
  const std::string_view piece = text.substr(0, end);
  text.remove_prefix(end);
  return piece;
}

/// What a value is made of.
class Makeup {
 public:
  explicit Makeup(std::string_view value) {
    while (!value.empty()) {
      if (base::is_letter_or_digit(value.front())) {
        take_field(value);
      } else {
        const bool is_ascii = (value.front() & 0x80) == 0;
        has_symbol_ |= is_ascii && !base::is_one_of(value.front(), " \t\r\n_-./:,'");
        value.remove_prefix(1);
      }
    }
  }

  [[nodiscard]] Looks looks() const {
    const bool is_choppy = joints_ >= 7 && joints_ * 4 >= length_;
    if (has_random_run_ || (scraps_ >= 4 && (is_choppy || scrap_length_ * 5 >= length_ * 2)))
      return Looks::random;
    if (words_ == 0) return Looks::harmless;
    if (example_words_ == words_ && !has_symbol_) return digits_ <= 1 ? Looks::harmless : Looks::trivial;
    if (digits_ > 0 || has_symbol_) return Looks::mixed;
    return words_ > 1 ? Looks::words : Looks::harmless;
  }

 private:
  /// A field is a run of letters and digits.
  void take_field(std::string_view& value) {
    for (bool is_first = true; !value.empty() && base::is_letter_or_digit(value.front()); is_first = false) {
      const std::string piece = base::lower_case(take_piece(value));
      const bool is_alone = is_first && (value.empty() || !base::is_letter_or_digit(value.front()));
      length_ += piece.size();
      joints_ += is_first ? 0 : 1;
      if (is_digit(piece.front())) {
        const bool is_term = base::among(before_, numbered_terms) && (!is_first || before_.size() > 1);
        if (!is_term) digits_ += piece.size();
        if (!is_alone && (!is_term || before_.size() == 1)) add_scrap(piece);
      } else {
        take_letters(piece, is_alone);
      }
      before_ = piece;
    }
  }

  void take_letters(std::string_view piece, bool is_alone) {
    const bool is_filler = piece.find_first_not_of('x') == std::string_view::npos;
    const bool is_odd = !is_filler && is_gibberish(piece);
    has_random_run_ |= is_odd && piece.size() >= telling_letters;
    if (!is_alone && (is_odd || piece.size() < 3)) add_scrap(piece);
    words_ += piece.size() > max_word_letters && !is_filler ? 2 : 1;
    example_words_ += is_filler || base::among(piece, example_words) ? 1 : 0;
  }

  void add_scrap(std::string_view piece) {
    ++scraps_;
    scrap_length_ += piece.size();
  }

  /// The previous word or number, in lower case.
  std::string before_;
  std::size_t length_ = 0;
  std::size_t words_ = 0;
  std::size_t example_words_ = 0;
  std::size_t digits_ = 0;
  /// Places where one piece touches the next.
  std::size_t joints_ = 0;
  /// Pieces that are no words, and touch another piece. Random text falls into many of them.
  std::size_t scraps_ = 0;
  std::size_t scrap_length_ = 0;
  bool has_random_run_ = false;
  bool has_symbol_ = false;
};

std::string_view after_all(std::string_view text, std::string_view characters) {
  return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

/// Whether the value is a number, a version or a date.
bool is_number(std::string_view value) {
  constexpr std::string_view digits = "0123456789";
  // A longer hexadecimal number is probably a key.
  constexpr std::size_t max_hexadecimal = 20;
  if (value.starts_with("0x")) return std::min(value.size(), value.find(',')) <= max_hexadecimal;
  value = after_all(value, "^~<>=v ");
  if (value.empty() || !is_digit(value.front())) return false;
  const std::string_view rest = after_all(value, digits);
  const bool is_version =
      value.size() - rest.size() <= 4 && rest.size() > 1 && rest[0] == '.' && is_digit(rest[1]);
  return is_version || after_all(value, "0123456789-+.,:_/ TZ").empty() ||
         base::among(rest, "ms s m h d u L UL");
}

/// Whether the value starts like a path or a URL, however random the rest is. Base64 can start with a slash
/// too, so the first folder must look like a word.
bool starts_like_path_or_address(std::string_view value) {
  if (value.starts_with('/')) {
    const std::string_view folder = value.substr(1, value.find('/', 1) - 1);
    return folder.size() >= 3 && std::ranges::all_of(folder.substr(1), is_small);
  }
  const std::string_view after_scheme = after_all(value, "abcdefghijklmnopqrstuvwxyz0123456789+");
  return value.starts_with("~/") || value.starts_with("./") || value.starts_with("../") ||
         value.substr(1).starts_with(":\\") || value.starts_with("arn:") || after_scheme.starts_with("://");
}

/// `certs/server`, `server.key`, `vault.example.com:8200` or `sam@example.com`.
bool has_folder_or_ending(std::string_view value) {
  if (base::has_any(value, " !#$%^&*")) return false;
  if (value.find('/') != std::string_view::npos) return true;
  const std::size_t dot = value.rfind('.');
  if (dot == std::string_view::npos) return false;
  const std::string_view ending = value.substr(dot + 1, value.find(':', dot) - dot - 1);
  return ending == "p12" || (!ending.empty() && std::ranges::all_of(ending, is_letter));
}

}  // namespace

Looks looks_of(std::string_view value) {
  if (value.empty() || is_number(value) || starts_like_path_or_address(value)) return Looks::harmless;
  const Looks looks = Makeup(value).looks();
  return looks != Looks::random && has_folder_or_ending(value) ? Looks::harmless : looks;
}

}  // namespace shell_registry
