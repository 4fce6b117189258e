#include "shell_registry/sandbox/linux/syscall_filter.hpp"

#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <system_error>

#include <linux/audit.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/posix/child.hpp"
#include "base/posix/socket.hpp"
#include "base/posix/system.hpp"
#include "shell_registry/host/posix/spawn.hpp"

namespace shell_registry {
namespace {

/// One of the ways to make system calls on this processor, with its numbers for them.
struct SyscallTable {
  std::uint32_t architecture;
  std::uint32_t socket, socketpair, connect, ioctl;
  /// The calls that fail with ENOSYS, since io_uring and socketcall would get round the filter.
  std::vector<std::uint32_t> absent;
  std::vector<std::uint32_t> keyrings;
};

std::vector<SyscallTable> syscall_tables() {
  [[maybe_unused]] const auto native = [](std::uint32_t architecture) {
    return SyscallTable{architecture,
                        SYS_socket,
                        SYS_socketpair,
                        SYS_connect,
                        SYS_ioctl,
                        {SYS_io_uring_setup},
                        {SYS_add_key, SYS_request_key, SYS_keyctl}};
  };
#if defined(__x86_64__)
  // The same calls as 32-bit programs number them. 102 is socketcall.
  return {native(AUDIT_ARCH_X86_64), {AUDIT_ARCH_I386, 359, 360, 362, 54, {425, 102}, {286, 287, 288}}};
#elif defined(__AARCH64EL__)
  return {native(AUDIT_ARCH_AARCH64)};
#else
  throw std::system_error(ENOTSUP, std::generic_category(),
                          "the sandbox needs an x86-64 or 64-bit Arm processor");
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

/// Loads the low 32 bits of a system call's argument.
Code load_argument(std::size_t index) {
  return load(offsetof(seccomp_data, args) + index * sizeof(std::uint64_t));
}

Code allow() {
  return statement(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
}

Code refuse(int error) {
  return statement(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error);
}

/// Runs `body` if `comparison` holds between the loaded word and `value`.
Code when(std::uint32_t value, const Code& body, std::uint16_t comparison = BPF_JEQ) {
  const auto operation = static_cast<std::uint16_t>(BPF_JMP | comparison | BPF_K);
  return sequence({Code{{operation, 0, static_cast<std::uint8_t>(body.size()), value}}, body});
}

/// Allows only Unix sockets that must connect. A datagram socket could send to any path without the broker's
/// check.
Code check_unix_type() {
  constexpr std::uint32_t type_without_flags = 0xf;
  return sequence({load_argument(1), statement(BPF_ALU | BPF_AND | BPF_K, type_without_flags),
                   when(SOCK_STREAM, allow()), when(SOCK_SEQPACKET, allow()), refuse(EACCES)});
}

/// Allows only the usual socket families, since one such as vsock ignores network namespaces.
Code check_family(const Code& unix_socket) {
  return sequence({load_argument(0), when(AF_UNIX, unix_socket), when(AF_INET, allow()),
                   when(AF_INET6, allow()), when(AF_NETLINK, allow()), refuse(EAFNOSUPPORT)});
}

Code check_calls(const SyscallTable& calls, SyscallFilter::Keyrings keyrings, bool has_broker) {
  // x32 programs have x86-64's architecture, and this bit in their numbers.
  constexpr std::uint32_t x32_bit = 0x40000000;
  Code code = sequence({load(offsetof(seccomp_data, nr)), when(x32_bit, refuse(ENOSYS), BPF_JGE)});
  auto absent = calls.absent;
  if (keyrings == SyscallFilter::Keyrings::absent)
    absent.insert(absent.end(), calls.keyrings.begin(), calls.keyrings.end());
  for (const std::uint32_t call : absent) code = sequence({code, when(call, refuse(ENOSYS))});
  // socketpair is allowed even without a broker, since its two ends can never be connected to anything else.
  return sequence(
      {code, when(calls.socket, check_family(has_broker ? check_unix_type() : refuse(EACCES))),
       when(calls.socketpair, check_family(check_unix_type())),
       when(calls.connect, has_broker ? statement(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF) : allow()),
       when(calls.ioctl, sequence({load_argument(1), when(TIOCSTI, refuse(EPERM)), allow()})), allow()});
}

}  // namespace bpf

/// Whether this process may take a descriptor from its child, as the broker does. Safe after a fork.
bool may_take_descriptor(int descriptor) {
  const int child = ::fork();
  if (child == 0) ::_exit(::pause());
  if (child < 0) return false;
  const bool taken = ::syscall(SYS_pidfd_getfd, ::syscall(SYS_pidfd_open, child, 0), descriptor, 0) >= 0;
  discard_child(child);
  return taken;
}

}  // namespace

bool SyscallFilter::can_broker() {
  static const bool can = [] {
    const SyscallFilter filter(Keyrings::open, true);
    const auto ends = base::open_socket_pair(base::Blocking::no, "opening a socket");
    try {
      base::run_in_child("trying a seccomp listener",
                         [&] { return filter.enforce(ends[0].get()) && may_take_descriptor(ends[0].get()); });
      return true;
    } catch (const std::system_error& failure) {
      // Running out of processes or descriptors may pass, so it must not be remembered as the answer.
      if (failure.code() == std::errc::resource_unavailable_try_again ||
          failure.code() == std::errc::too_many_files_open)
        throw;
      return false;
    }
  }();
  return can;
}

SyscallFilter::SyscallFilter(Keyrings keyrings, bool has_broker)
    : has_broker_(has_broker), program_(bpf::load(offsetof(seccomp_data, arch))) {
  for (const SyscallTable& calls : syscall_tables())
    program_ = bpf::sequence(
        {program_, bpf::when(calls.architecture, bpf::check_calls(calls, keyrings, has_broker))});
  program_ = bpf::sequence({program_, bpf::statement(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS)});
}

bool SyscallFilter::enforce(int socket) const {
  const sock_fprog program{static_cast<unsigned short>(program_.size()),
                           const_cast<sock_filter*>(program_.data())};
  if (::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) return false;
  // Before Linux 5.16, a filter would otherwise switch on a mitigation that slows every program.
  const unsigned long flags =
      SECCOMP_FILTER_FLAG_SPEC_ALLOW | (has_broker_ ? SECCOMP_FILTER_FLAG_NEW_LISTENER : 0);
  const long result = ::syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program);
  if (result < 0 || !has_broker_) return result == 0;
  const base::Descriptor listener(static_cast<int>(result));
  const char nul = '\0';
  return base::send_now(socket, {&nul, 1}, std::array{listener.get()}) == 1;
}

}  // namespace shell_registry
