#include "base/own_process.hpp"

#include <unistd.h>

namespace base {

int own_process_id() {
  return ::getpid();
}

}  // namespace base
