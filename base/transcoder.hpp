#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace base {

/// Turns a stream of text from one encoding into another, and never substitutes a character.
class Transcoder {
 public:
  /// Nothing if the system does not know one of the two names.
  static std::optional<Transcoder> open(const std::string& from, const std::string& to);

  /// Adds to `output`. A character that `bytes` leave unfinished waits for the next call. False if they are
  /// not valid, or have a character that the other encoding lacks.
  bool convert(std::string_view bytes, std::string& output);
  /// At the end of the stream. False if that is in the middle of a character.
  bool finish(std::string& output);
  /// How many bytes have been converted. After a failure, that is where the fault lies.
  [[nodiscard]] std::uint64_t position() const { return position_; }

 private:
  using State = std::unique_ptr<void, void (*)(void*)>;

  explicit Transcoder(State state) : state_(std::move(state)) {}

  State state_;
  std::string unfinished_;
  std::uint64_t position_ = 0;
};

}  // namespace base
