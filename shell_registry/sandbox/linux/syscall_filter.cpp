#include "shell_registry/sandbox/linux/syscall_filter.hpp"

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <system_error>

#include <linux/audit.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace shell_registry {
namespace {

/// One of the ways to make system calls on this processor, with its numbers for them.
struct SyscallTable {
  std::uint32_t architecture;
  std::uint32_t socket, socketpair, connect, prlimit, ioctl;
  /// io_uring and socketcall would get round the filter, and the kernel's keyrings hold credentials.
  std::vector<std::uint32_t> absent;
};

std::vector<SyscallTable> syscall_tables() {
  [[maybe_unused]] const auto native = [](std::uint32_t architecture) {
    return SyscallTable{architecture,
                        SYS_socket,
                        SYS_socketpair,
                        SYS_connect,
                        SYS_prlimit64,
                        SYS_ioctl,
                        {SYS_io_uring_setup, SYS_add_key, SYS_request_key, SYS_keyctl}};
  };
#if defined(__x86_64__)
  // The same calls as 32-bit programs number them, and last socketcall.
  return {native(AUDIT_ARCH_X86_64), {AUDIT_ARCH_I386, 359, 360, 362, 340, 54, {425, 286, 287, 288, 102}}};
#elif defined(__AARCH64EL__)
  return {native(AUDIT_ARCH_AARCH64)};
#else
  throw std::system_error(ENOTSUP, std::generic_category(),
                          "isolation needs an x86-64 or 64-bit Arm processor");
#endif
}

namespace bpf {

using Code = std::vector<sock_filter>;

Code sequence(std::initializer_list<Code> parts) {
  Code code;
  for (const Code& part : parts) code.insert(code.end(), part.begin(), part.end());
  return code;
}

Code statement(std::uint16_t operation, std::size_t value) {
  return {{operation, 0, 0, static_cast<std::uint32_t>(value)}};
}

Code load(std::size_t offset) {
  return statement(BPF_LD | BPF_W | BPF_ABS, offset);
}

/// `half` is 0 for the low 32 bits, and 1 for the high ones.
Code load_argument(std::size_t index, std::size_t half = 0) {
  return load(offsetof(seccomp_data, args) + (2 * index + half) * sizeof(std::uint32_t));
}

Code allow() {
  return statement(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
}

Code refuse(int error) {
  return statement(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error);
}

/// Runs `body` if what was loaded compares so with `value`.
Code when(std::uint32_t value, const Code& body, std::uint16_t comparison = BPF_JEQ) {
  const auto operation = static_cast<std::uint16_t>(BPF_JMP | comparison | BPF_K);
  return sequence({Code{{operation, 0, static_cast<std::uint8_t>(body.size()), value}}, body});
}

/// A Unix datagram socket can send to any path without connecting. A family such as vsock ignores network
/// namespaces.
Code check_socket() {
  constexpr std::uint32_t type_without_flags = 0xf;
  const Code unix_socket =
      sequence({load_argument(1), statement(BPF_ALU | BPF_AND | BPF_K, type_without_flags),
                when(SOCK_STREAM, allow()), when(SOCK_SEQPACKET, allow()), refuse(EACCES)});
  return sequence({load_argument(0), when(AF_UNIX, unix_socket), when(AF_INET, allow()),
                   when(AF_INET6, allow()), when(AF_NETLINK, allow()), refuse(EAFNOSUPPORT)});
}

/// Lowering another process's limit on processor time kills it.
Code check_prlimit() {
  return sequence({load_argument(0), when(0, allow()), load_argument(2), when(0, refuse(EPERM), BPF_JGT),
                   load_argument(2, 1), when(0, refuse(EPERM), BPF_JGT), allow()});
}

Code check_calls(const SyscallTable& calls) {
  // x32 programs have x86-64's architecture, and this bit in their numbers.
  constexpr std::uint32_t x32_bit = 0x40000000;
  Code code = sequence({load(offsetof(seccomp_data, nr)), when(x32_bit, refuse(ENOSYS), BPF_JGE)});
  for (const std::uint32_t call : calls.absent) code = sequence({code, when(call, refuse(ENOSYS))});
  return sequence({code, when(calls.socket, check_socket()), when(calls.socketpair, check_socket()),
                   when(calls.connect, statement(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF)),
                   when(calls.prlimit, check_prlimit()),
                   when(calls.ioctl, sequence({load_argument(1), when(TIOCSTI, refuse(EPERM)), allow()})),
                   allow()});
}

}  // namespace bpf
}  // namespace

SyscallFilter::SyscallFilter() : program_(bpf::load(offsetof(seccomp_data, arch))) {
  for (const SyscallTable& calls : syscall_tables())
    program_ = bpf::sequence({program_, bpf::when(calls.architecture, bpf::check_calls(calls))});
  program_ = bpf::sequence({program_, bpf::statement(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS)});
}

base::Descriptor SyscallFilter::enforce() const {
  // Once its call is being carried out, only a fatal signal disturbs a thread. It would connect twice.
  constexpr unsigned long wait_killable = 1UL << 5;  // Linux 5.19, and so newer than some headers.
  const sock_fprog program{static_cast<unsigned short>(program_.size()),
                           const_cast<sock_filter*>(program_.data())};
  return base::Descriptor(static_cast<int>(::syscall(
      SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER | wait_killable, &program)));
}

}  // namespace shell_registry
