#include "shell_registry/terminal/painted_text.hpp"

#include <utility>

namespace shell_registry {

void PaintedText::write(std::string_view bytes, std::string& text) {
  text_ = &text;
  parser_.feed(bytes, *this);
}

void PaintedText::on_control(char byte) {
  if (byte == '\b') *text_ += byte;
  if (byte != '\n') return;
  ++row_;
  end_line();
}

void PaintedText::on_csi(const Sequence& sequence) {
  if (!sequence.standard()) return;
  // A console paints spaces by erasing and moving on.
  if (sequence.final == 'C' && has_text_on_row_) text_->append(sequence.amount(), ' ');
  if (sequence.final == 'H' && std::exchange(row_, sequence.amount()) != sequence.amount() &&
      has_text_on_row_)
    end_line();
}

void PaintedText::add(std::string_view text) {
  *text_ += text;
  has_text_on_row_ = true;
}

void PaintedText::end_line() {
  *text_ += "\r\n";
  has_text_on_row_ = false;
}

}  // namespace shell_registry
