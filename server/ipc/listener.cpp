#include "server/ipc/listener.hpp"

#include <cerrno>
#include <chrono>

#include "base/posix/system.hpp"
#include "server/ipc/socket_folder.hpp"

namespace server::ipc {
namespace {

/// How long to wait before accepting again, after running out of descriptors.
constexpr auto accept_pause = std::chrono::milliseconds(250);

}  // namespace

void Listener::start(base::Descriptor listening) {
  socket_ = boost::asio::posix::stream_descriptor(socket_.get_executor(), listening.get());
  listening.release();
  pause_.cancel();
  await_peers();
}

void Listener::await_peers() {
  socket_.async_wait(boost::asio::posix::descriptor_base::wait_read,
                     [this](const boost::system::error_code& cancelled) {
                       if (cancelled) return;
                       base::Descriptor peer = base::accept_peer(socket_.native_handle());
                       if (!peer && errno != EAGAIN) {
                         pause_.expires_after(accept_pause);
                         return pause_.async_wait([this](const boost::system::error_code& replaced) {
                           if (!replaced) await_peers();
                         });
                       }
                       if (peer && is_own_peer(peer.get())) admit_(std::move(peer));
                       await_peers();
                     });
}

}  // namespace server::ipc
