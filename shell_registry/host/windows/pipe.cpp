#include "shell_registry/host/windows/pipe.hpp"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/windows/overlapped_ptr.hpp>
#include <boost/asio/windows/stream_handle.hpp>

#include "base/random.hpp"
#include "base/windows/own_only.hpp"
#include "base/windows/wide.hpp"

namespace shell_registry {
namespace {

base::Handle create_pipe(const std::string& name, Pipe::Direction direction) {
  using enum Pipe::Direction;
  const DWORD access = direction == in    ? PIPE_ACCESS_INBOUND
                       : direction == out ? PIPE_ACCESS_OUTBOUND
                                          : PIPE_ACCESS_DUPLEX;
  return {::CreateNamedPipeW(
              base::wide(name).c_str(), access | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
              PIPE_REJECT_REMOTE_CLIENTS, 1, Pipe::capacity, Pipe::capacity, 0, base::own_only()),
          "making a pipe"};
}

}  // namespace

class Pipe::State : public std::enable_shared_from_this<State> {
 public:
  State(AsioLoop& loop, Direction way, std::function<void()> on_news)
      : direction(way),
        io_(loop.io()),
        stream_(io_, create_pipe(name, way).release()),
        on_news_(std::move(on_news)) {}

  void accept() {
    start([&](OVERLAPPED* call) { return ::ConnectNamedPipe(handle(), call); },
          [this](bool /*succeeded*/) {
            is_accepted_ = true;
            send(std::exchange(early_, {}));
            watch();
          });
  }

  /// How many bytes can be read. Nothing unless the other end is open, or has left something to read.
  [[nodiscard]] std::optional<DWORD> peek() {
    DWORD count = 0;
    if (::PeekNamedPipe(handle(), nullptr, 0, nullptr, &count, nullptr) == FALSE) return std::nullopt;
    return count;
  }

  std::string_view read(std::size_t most) {
    DWORD count = std::min<std::size_t>(peek().value_or(0), most);
    if (count > 0) {
      buffer_.resize(std::max<std::size_t>(buffer_.size(), count));
      // The lowest bit keeps this read from being reported to the loop. The bytes are there, so it is quick.
      OVERLAPPED call{.hEvent = std::bit_cast<HANDLE>(std::bit_cast<ULONG_PTR>(read_done_.get()) | 1U)};
      const bool began = ::ReadFile(handle(), buffer_.data(), count, nullptr, &call) != FALSE ||
                         ::GetLastError() == ERROR_IO_PENDING;
      if (!began || ::GetOverlappedResult(handle(), &call, &count, TRUE) == FALSE) count = 0;
    }
    watch();
    return {buffer_.data(), count};
  }

  void write(std::string_view bytes) {
    backlog += bytes.size();
    is_accepted_ ? send(std::string(bytes)) : void(early_ += bytes);
  }

  const std::string name = R"(\\.\pipe\shell-registry-)" + base::random_digits();
  const Direction direction;
  std::size_t backlog = 0;

 private:
  HANDLE handle() { return stream_.native_handle(); }

  /// Makes an overlapped call. `then` runs on the loop when that is over, unless the pipe has gone.
  void start(const std::function<BOOL(OVERLAPPED*)>& call, std::function<void(bool)> then) {
    boost::asio::windows::overlapped_ptr operation(io_, [alive = weak_from_this(), then = std::move(then)](
                                                            boost::system::error_code error, std::size_t) {
      if (const auto kept = alive.lock()) then(!error);
    });
    if (call(operation.get()) != FALSE || ::GetLastError() == ERROR_IO_PENDING) {
      operation.release();
    } else {
      operation.complete({static_cast<int>(::GetLastError()), boost::system::system_category()}, 0);
    }
  }

  /// A pipe carries out its writes in the order in which they were started.
  void send(std::string bytes) {
    if (bytes.empty()) return;
    const auto kept = std::make_shared<std::string>(std::move(bytes));
    start([&](OVERLAPPED* call) { return ::WriteFile(handle(), kept->data(), kept->size(), nullptr, call); },
          [this, kept](bool /*succeeded*/) { backlog -= kept->size(); });
  }

  /// A read of no bytes ends when there are some. If it fails, the other end has closed, and may be opened
  /// again.
  void watch() {
    if (!on_news_ || !is_accepted_ || std::exchange(is_watched_, true)) return;
    start([&](OVERLAPPED* call) { return ::ReadFile(handle(), buffer_.data(), 0, nullptr, call); },
          [this](bool succeeded) {
            is_watched_ = false;
            if (succeeded) return on_news_();
            is_accepted_ = false;
            ::DisconnectNamedPipe(handle());
            accept();
          });
  }

  boost::asio::io_context& io_;
  boost::asio::windows::stream_handle stream_;
  const base::Handle read_done_{::CreateEventW(nullptr, TRUE, FALSE, nullptr), "making a pipe"};
  const std::function<void()> on_news_;
  std::string buffer_;
  /// Written before the other end was opened.
  std::string early_;
  bool is_accepted_ = false;
  bool is_watched_ = false;
};

Pipe::Pipe(AsioLoop& loop, Direction direction, std::function<void()> on_news)
    : state_(std::make_shared<State>(loop, direction, std::move(on_news))) {
  state_->accept();
}

const std::string& Pipe::name() const {
  return state_->name;
}

base::Handle Pipe::open_other_end() const {
  return open_pipe(state_->name, state_->direction);
}

bool Pipe::is_connected() const {
  return state_->peek().has_value();
}

std::size_t Pipe::waiting() const {
  return state_->peek().value_or(0);
}

std::string_view Pipe::read(std::size_t most) {
  return state_->read(most);
}

void Pipe::write(std::string_view bytes) {
  state_->write(bytes);
}

std::size_t Pipe::backlog() const {
  return state_->backlog;
}

base::Handle open_pipe(const std::string& name, Pipe::Direction direction) {
  // Runtimes ask a stream what kind of pipe it is, and set its mode.
  const DWORD writing = GENERIC_WRITE | FILE_READ_ATTRIBUTES;
  const DWORD reading = GENERIC_READ | FILE_WRITE_ATTRIBUTES;
  using enum Pipe::Direction;
  const DWORD access = direction == in ? writing : direction == out ? reading : reading | writing;
  // The loop may not have noticed yet that the previous process has closed it.
  constexpr DWORD wait_ms = 10'000;
  ::WaitNamedPipeW(base::wide(name).c_str(), wait_ms);
  return {::CreateFileW(base::wide(name).c_str(), access, 0, nullptr, OPEN_EXISTING, 0, nullptr),
          "opening a pipe"};
}

}  // namespace shell_registry
