#pragma once

#include <atomic>
#include <chrono>
#include <string>
#include <thread>

#include "base/posix/descriptor.hpp"
#include "tests/support/harness/sshd.hpp"

namespace far_shells {

/// Carries one TCP connection to a port on loopback, and holds each piece back for a while.
class SlowLink {
 public:
  SlowLink(const std::string& to_port, std::chrono::milliseconds one_way);

  const std::string port = harness::free_loopback_port();
  /// While set, nothing gets through, and nothing is lost.
  std::atomic<bool> silent = false;
  /// Closes both ends for good.
  void cut() { carrier_ = {}; }

 private:
  void carry(const std::stop_token& stop, const std::string& to_port, std::chrono::milliseconds one_way);

  base::Descriptor listener_;
  std::jthread carrier_;
};

}  // namespace far_shells
