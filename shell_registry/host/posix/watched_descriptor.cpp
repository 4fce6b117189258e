#include "shell_registry/host/posix/watched_descriptor.hpp"

#include <system_error>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/basic_stream_descriptor.hpp>

namespace shell_registry {

struct WatchedDescriptor::Stream
    : boost::asio::posix::basic_stream_descriptor<boost::asio::io_context::executor_type> {
  using basic_stream_descriptor::basic_stream_descriptor;
};

WatchedDescriptor::WatchedDescriptor(AsioLoop& loop, base::Descriptor descriptor)
    : fd_(descriptor.get()), stream_(std::make_shared<Stream>(loop.io())) {
  boost::system::error_code error;
  if (stream_->assign(fd_, error)) throw std::system_error(error, "watching a shell");
  descriptor.release();
}

void WatchedDescriptor::when_readable(std::function<void()> then) {
  stream_->async_wait(Stream::wait_read, while_alive(stream_, std::move(then)));
}

void WatchedDescriptor::when_writable(std::function<void()> then) {
  stream_->async_wait(Stream::wait_write, while_alive(stream_, std::move(then)));
}

}  // namespace shell_registry
