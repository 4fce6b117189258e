#pragma once

namespace harness {

/// Makes a system call fail with `error` in this process and its children. It is for `Launch::before_exec`,
/// and exits with status 126 if it can't do that.
void refuse_system_call(unsigned number, unsigned error);

}  // namespace harness
