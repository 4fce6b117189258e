#include "base/own_process.hpp"

#include <csignal>

#include <unistd.h>

namespace base {

int own_process_id() {
  return ::getpid();
}

void survive_failed_writes() {
  // Unlike SIG_IGN, a handler is not inherited by the shells.
  for (const int number : {SIGPIPE, SIGXFSZ}) std::signal(number, [](int) {});
}

}  // namespace base
