#include "protocol/core/journal.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <span>

#include "protocol/core/limits.hpp"

namespace mcp {
namespace {

/// A process can be killed between any two stores, so data is stored before the size or flag that declares
/// it, and the compiler must keep that order.
template <class T>
void publish(T& field, T value) {
  std::atomic_signal_fence(std::memory_order_seq_cst);
  field = value;
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

}  // namespace

/// Different builds may share one journal, so a change here needs a new version of the session's link
/// (server/session/session_caller.hpp).
struct Journal::Layout {
  struct Place {
    Form form;
    std::uint8_t id_size;
    std::array<char, 250> id;
  };

  std::uint64_t takeovers;
  std::array<std::int32_t, 2> keepsakes;
  bool initialized;
  bool line_open;
  std::size_t handshake_size;
  std::size_t places_used;
  std::size_t input_begin;
  std::size_t input_end;
  std::array<char, 64 << 10> handshake;
  std::array<Place, 2 * limits::open_calls> places;
  std::array<char, limits::message_bytes + (256 << 10)> input;
};

std::size_t Journal::size() {
  return sizeof(Layout);
}

Journal::Journal(void* memory) : layout_(*static_cast<Layout*>(memory)) {}

std::uint64_t Journal::count_takeover() {
  return layout_.takeovers++;
}

bool Journal::has_work() const {
  return layout_.input_begin < layout_.input_end ||
         std::ranges::any_of(
             std::span(layout_.places).first(layout_.places_used),
             [](const Layout::Place& place) { return place.form != Form::none; });
}

std::shared_ptr<void> Journal::open_request(std::string_view id, Form form) {
  if (free_places_->empty() && layout_.places_used < layout_.places.size())
    free_places_->push_back(layout_.places_used++);
  if (free_places_->empty() || id.size() > sizeof Layout::Place::id) return nullptr;
  const std::size_t index = free_places_->back();
  free_places_->pop_back();

  Layout::Place& place = layout_.places.at(index);
  place.id_size = static_cast<std::uint8_t>(id.copy(place.id.data(), id.size()));
  publish(place.form, form);
  return {&place, [weak = std::weak_ptr(free_places_), index](Layout::Place* closed) {
            const auto free_places = weak.lock();
            if (!free_places) return;
            publish(closed->form, Form::none);
            free_places->push_back(index);
          }};
}

std::vector<Journal::OpenRequest> Journal::take_open_requests() {
  std::vector<OpenRequest> requests;
  for (Layout::Place& place : std::span(layout_.places).first(layout_.places_used)) {
    if (place.form != Form::none) requests.push_back({{place.id.data(), place.id_size}, place.form});
    publish(place.form, Form::none);
  }
  layout_.places_used = 0;
  return requests;
}

void Journal::set_handshake(std::string_view request) {
  publish(layout_.handshake_size, std::size_t{0});
  if (request.size() <= layout_.handshake.size())
    publish(layout_.handshake_size, request.copy(layout_.handshake.data(), request.size()));
}

void Journal::set_initialized() {
  publish(layout_.initialized, true);
}

std::string Journal::handshake() const {
  return {layout_.handshake.data(), layout_.handshake_size};
}

bool Journal::initialized() const {
  return layout_.initialized;
}

void Journal::add_input(std::string_view bytes) {
  if (layout_.input_begin > 0 || layout_.input_end + bytes.size() > layout_.input.size()) {
    std::size_t kept = layout_.input_end - layout_.input_begin;
    if (kept + bytes.size() > layout_.input.size()) kept = 0;
    publish(layout_.input_end, std::size_t{0});
    std::memmove(layout_.input.data(), layout_.input.data() + layout_.input_begin, kept);
    publish(layout_.input_begin, std::size_t{0});
    publish(layout_.input_end, kept);
  }
  char* const room = layout_.input.data() + layout_.input_end;
  publish(layout_.input_end, layout_.input_end + bytes.copy(room, layout_.input.size() - layout_.input_end));
}

void Journal::keep_last_input(std::size_t bytes) {
  const std::size_t end = layout_.input_end;
  publish(layout_.input_begin, end - std::min(bytes, end));
}

std::string Journal::input() const {
  if (layout_.input_begin >= layout_.input_end) return {};
  return {layout_.input.data() + layout_.input_begin, layout_.input_end - layout_.input_begin};
}

std::span<std::int32_t, 2> Journal::keepsakes() {
  return layout_.keepsakes;
}

void Journal::set_line_open(bool open) {
  publish(layout_.line_open, open);
}

bool Journal::line_open() const {
  return layout_.line_open;
}

}  // namespace mcp
