#pragma once

#include <chrono>
#include <cstddef>

namespace mcp::limits {

inline constexpr std::size_t message_bytes = std::size_t{8} << 20;
inline constexpr std::size_t message_depth = 128;
/// A parsed value takes up to thirty times the room of its text.
inline constexpr std::size_t message_values = 100'000;
inline constexpr std::size_t batch_messages = 1'000;
/// The JavaScript clients disconnect at a line of 10 MiB.
inline constexpr std::size_t reply_bytes = 10'000'000;

/// Further calls wait their turn.
inline constexpr std::size_t running_calls = 256;
/// Past any of these three, input is left unread until there is room.
inline constexpr std::size_t open_calls = 4'096;
inline constexpr std::size_t open_call_bytes = std::size_t{32} << 20;
inline constexpr std::size_t unsent_bytes = std::size_t{8} << 20;

/// How long calls are held for a client to name its roots.
inline constexpr std::chrono::seconds roots_wait{2};

inline constexpr std::size_t question_bytes = std::size_t{1} << 20;
/// Questions that a stateless client has not answered yet. Past either limit the oldest is forgotten.
inline constexpr std::size_t open_questions = 1'024;
inline constexpr std::size_t open_question_bytes = std::size_t{32} << 20;

}  // namespace mcp::limits
