#pragma once

#include <memory>

namespace base {

/// Lets an event loop wait for an input and an output stream whose flags it must not change, as Asio would.
/// The output's hang-up is always watched for. base/linux/ and base/darwin/ implement it.
class StreamWatch {
 public:
  /// The descriptors stay the caller's. Throws std::system_error.
  StreamWatch(int input, int output);
  ~StreamWatch();

  /// The descriptor to wait for, which stays ours. It may also become readable for no reason.
  [[nodiscard]] int notifier() const;
  /// When it has, call `clear`, handle the streams, call `rearm`, and wait again.
  void clear();
  void rearm();

  /// False if the system refuses to, as it does for files and /dev/null, which are always ready.
  bool watch_input(bool wanted);
  /// Watches for room to write, after a write has found none.
  void watch_output(bool wanted);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace base
