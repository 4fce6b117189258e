#include "shell_registry/terminal/lost_records.hpp"

#include "base/ascii.hpp"
#include "base/utf8.hpp"

namespace shell_registry {
namespace {

/// How much of a record is judged.
constexpr std::size_t max_record_bytes = 120;

/// Whether a letter of some script starts with this byte. The first bytes of spinners, bars and emoji are
/// left out.
bool starts_letter(char byte) {
  const auto code = static_cast<unsigned char>(byte);
  return base::is_letter(byte) || (code >= 0xC3 && code < 0xF0 && code != 0xE2);
}

/// The first run of letters, apart from a unit that follows a number.
std::string_view leading_word(std::string_view record) {
  for (std::size_t begin = 0, end = 0; begin < record.size(); begin = end + 1) {
    for (end = begin; end < record.size() && starts_letter(record[end]);)
      end += base::utf8::length(record[end]);
    if (end > begin && (begin == 0 || !base::is_digit(record[begin - 1])))
      return record.substr(begin, end - begin);
  }
  return {};
}

/// Whether it has a percentage, a rate, a count such as 3/10, or padding that rubs out longer text.
bool shows_progress(std::string_view record) {
  if (record.starts_with(' ') || record.ends_with(' ') || record.find('%') != std::string_view::npos)
    return true;
  for (std::size_t at = 1; at + 1 < record.size(); ++at) {
    if (record[at] == '/' && (record[at + 1] == 's' || base::is_digit(record[at + 1]))) return true;
  }
  return false;
}

/// Whether it has a separator as in CSV, which is not the comma of a sentence or of "1,024 files".
bool has_fields(std::string_view record) {
  const bool is_prose = record.find_first_of(" %") != std::string_view::npos;
  for (std::size_t at = 1; at + 1 < record.size(); ++at) {
    if (record[at] == '\t' && !shows_progress(record)) return true;
    const bool in_number = base::is_digit(record[at - 1]) && base::is_digit(record[at + 1]);
    if ((record[at] == ',' || record[at] == ';') && record[at + 1] != ' ' && !(is_prose && in_number))
      return true;
  }
  return false;
}

bool are_records(std::string_view one, std::string_view next) {
  if (one == next) return false;
  if (has_fields(one) && has_fields(next)) return true;
  return leading_word(one) != leading_word(next) && !shows_progress(one) && !shows_progress(next);
}

}  // namespace

void LostRecords::on_record(std::string_view record) {
  if (found_) return;
  record = record.substr(0, max_record_bytes);
  found_ = !previous_.empty() && are_records(previous_, record);
  previous_ = record;
}

}  // namespace shell_registry
