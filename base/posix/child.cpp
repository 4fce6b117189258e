#include "base/posix/child.hpp"

#include <array>
#include <cerrno>
#include <cstring>
#include <system_error>

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/posix/system.hpp"

namespace base {
namespace {

/// One byte, with room for one descriptor.
struct DescriptorMessage {
  DescriptorMessage() = default;
  DescriptorMessage(const DescriptorMessage&) = delete;

  char byte = 0;
  iovec data{&byte, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr header{
      .msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = sizeof control};
};

}  // namespace

void run_in_child(const std::string& doing, const std::function<bool()>& work) {
  // The outcome comes through a pipe, since exit statuses are lost while SIGCHLD is ignored.
  const auto [reading, writing] = open_pipe(Blocking::no, doing);
  const int child = checked(::fork(), doing);
  if (child == 0) {
    int error = 0;
    if (!work()) error = errno != 0 ? errno : EIO;
    ::_exit(::write(writing.get(), &error, sizeof error) < 0 ? 1 : 0);
  }
  while (::waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  int error = 0;
  if (::read(reading.get(), &error, sizeof error) < 0) error = ECANCELED;
  if (error != 0) throw std::system_error(error, std::generic_category(), doing);
}

bool send_to_parent(const Descriptor& socket, const Descriptor& descriptor) {
  DescriptorMessage message;
  cmsghdr* rights = CMSG_FIRSTHDR(&message.header);
  rights->cmsg_len = CMSG_LEN(sizeof(int));
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  const int number = descriptor.get();
  std::memcpy(CMSG_DATA(rights), &number, sizeof number);
  return send_now(socket.get(), message.header) == 1;
}

Descriptor receive_from_child(const Descriptor& socket) {
  const std::string doing = "receiving a descriptor";
  DescriptorMessage message;
  checked(receive_now(socket.get(), message.header), doing);
  // The kernel leaves the descriptor out if this process has no room for it.
  const cmsghdr* rights = CMSG_FIRSTHDR(&message.header);
  if (rights == nullptr) throw std::system_error(EMFILE, std::generic_category(), doing);
  int number = -1;
  std::memcpy(&number, CMSG_DATA(rights), sizeof number);
  return Descriptor(number);
}

}  // namespace base
