#include "protocol/stdio/stream.hpp"

#include <bit>
#include <chrono>
#include <thread>
#include <utility>

#include <io.h>
#include <winternl.h>

#include "protocol/stdio/windows/stream_state.hpp"

namespace mcp {
namespace {

/// The most that one read or write moves. An output holds less than four times as much.
constexpr std::size_t transfer_bytes = 64 << 10;
constexpr std::chrono::milliseconds hang_up_look_gap{50};
/// How long the destructor waits for unwritten output, such as the last lines of a log.
constexpr std::chrono::milliseconds time_to_flush{200};

/// Asks the pipe for its state. An empty write would also show a lost reader, but a live reader may take that
/// for the end of its input.
bool has_lost_reader(HANDLE pipe) {
  constexpr ULONG closing_state = 4;  // FILE_PIPE_CLOSING_STATE, which only the driver kit's ntifs.h has.
  IO_STATUS_BLOCK status{};
  FILE_PIPE_LOCAL_INFORMATION facts{};
  return NT_SUCCESS(
             ::NtQueryInformationFile(pipe, &status, &facts, sizeof facts, FilePipeLocalInformation)) &&
         facts.NamedPipeState == closing_state;
}

bool write_fully(HANDLE output, std::string_view bytes) {
  for (DWORD size = 0; !bytes.empty(); bytes.remove_prefix(size)) {
    if (!::WriteFile(output, bytes.data(), bytes.size(), &size, nullptr) || size == 0) return false;
  }
  return true;
}

}  // namespace

Stream::State::State(int descriptor) {
  // The C runtime has -2 for a standard stream that the process was started without.
  const std::intptr_t number = ::_get_osfhandle(descriptor);
  has_ended = number == -1 || number == -2;
  if (has_ended) return;
  handle = base::duplicate(std::bit_cast<HANDLE>(number));
  type = ::GetFileType(handle.get());
}

void Stream::State::start_thread(void (State::*work)()) {
  if (has_thread || has_ended) return;
  std::thread(work, shared_from_this()).detach();
  has_thread = true;
}

void Stream::State::announce() {
  changed.notify_all();
  if (on_change) on_change();
}

void Stream::State::read_until_end() {
  std::string buffer(transfer_bytes, '\0');
  for (Lock lock(mutex); !has_ended && !is_abandoned;) {
    lock.unlock();
    DWORD size = 0;
    const bool has_read = ::ReadFile(handle.get(), buffer.data(), buffer.size(), &size, nullptr) != FALSE;
    lock.lock();
    // A pipe ends with an error, and a file with no bytes. The C runtime takes either for the end too.
    has_ended = !has_read || size == 0;
    bytes.assign(buffer, 0, size);
    announce();
    changed.wait(lock, [this] { return bytes.empty() || is_abandoned; });
  }
}

void Stream::State::write_until_end() {
  for (Lock lock(mutex); !has_ended;) {
    changed.wait(lock, [this] { return !bytes.empty() || looks_for_hang_up || is_abandoned; });
    changed.wait_for(lock, hang_up_look_gap, [this] { return !bytes.empty() || is_abandoned; });
    if (is_abandoned) return;
    const std::string batch = std::exchange(bytes, {});
    bytes_being_written = batch.size();
    lock.unlock();
    const bool is_open = batch.empty() ? !has_lost_reader(handle.get()) : write_fully(handle.get(), batch);
    lock.lock();
    has_ended = !is_open;
    if (is_open) bytes_being_written = 0;
    if (has_ended || !batch.empty()) announce();
  }
}

Stream::Stream(int descriptor) : state_(std::make_shared<State>(descriptor)) {}

Stream::~Stream() {
  State::Lock lock(state_->mutex);
  if (state_->is_output)
    state_->changed.wait_for(lock, time_to_flush,
                             [this] { return state_->unflushed() == 0 || state_->has_ended; });
  state_->is_abandoned = true;
  state_->changed.notify_all();
  // A read that is left open would take the input of whoever uses the descriptor next.
  if (state_->has_thread) ::CancelIoEx(state_->handle.get(), nullptr);
}

std::optional<std::size_t> Stream::read_some(std::span<char> buffer) const {
  const State::Lock lock(state_->mutex);
  state_->start_thread(&State::read_until_end);
  if (state_->bytes.empty()) return state_->has_ended ? std::nullopt : std::optional<std::size_t>(0);
  const std::size_t size = state_->bytes.copy(buffer.data(), buffer.size());
  state_->bytes.erase(0, size);
  state_->changed.notify_all();
  return size;
}

std::optional<std::size_t> Stream::write_some(std::string_view bytes) const {
  const State::Lock lock(state_->mutex);
  bytes = bytes.substr(0, transfer_bytes);
  if (state_->has_ended) return std::nullopt;
  // A file never makes a writer wait for long, and this way a log is complete when the process is killed.
  if (state_->type == FILE_TYPE_DISK)
    return write_fully(state_->handle.get(), bytes) ? std::optional(bytes.size()) : std::nullopt;
  if (state_->bytes.size() >= transfer_bytes) return 0;
  state_->is_output = true;
  state_->start_thread(&State::write_until_end);
  state_->bytes += bytes;
  state_->changed.notify_all();
  return bytes.size();
}

bool Stream::is_flushed() const {
  return unread_by_peer() == 0;
}

std::optional<std::size_t> Stream::unread_by_peer() const {
  const State::Lock lock(state_->mutex);
  return state_->unflushed();
}

bool Stream::hung_up() const {
  const State::Lock lock(state_->mutex);
  return state_->has_ended;
}

}  // namespace mcp
