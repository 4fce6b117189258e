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

/// Calls beyond this many wait for their turn.
inline constexpr std::size_t running_calls = 256;
/// Past any of these three, input is left unread until there is room.
inline constexpr std::size_t open_calls = 4'096;
inline constexpr std::size_t open_call_bytes = std::size_t{32} << 20;
inline constexpr std::size_t unsent_bytes = std::size_t{8} << 20;

/// How long calls are held for a client to name its roots.
inline constexpr std::chrono::seconds roots_wait{2};
/// A stateless client can't announce that its roots have changed, so it is asked again after this long.
inline constexpr std::chrono::minutes roots_lifetime{5};

/// Past this many tasks that are working or have not been fetched, no call is offered one.
inline constexpr std::size_t tasks = 256;
/// The longest that a tool should let a call go on as a task.
inline constexpr std::chrono::hours task_lifetime{24};
/// A task is forgotten this long after its lifetime, or after the client has seen its end.
inline constexpr std::chrono::minutes task_grace{10};
inline constexpr std::chrono::seconds task_poll_interval{1};
/// The limits for one task's result, which must fit in a reply beside the task's fields, and for all kept
/// results together.
inline constexpr std::size_t task_result_bytes = reply_bytes - 10'000;
inline constexpr std::size_t kept_task_bytes = std::size_t{32} << 20;

inline constexpr std::size_t question_bytes = std::size_t{1} << 20;
/// Questions that a stateless client has not answered yet. Past either limit the oldest is forgotten.
inline constexpr std::size_t open_questions = 1'024;
inline constexpr std::size_t open_question_bytes = std::size_t{32} << 20;
/// Calls that wait for a stateless client to repeat them with an answer. Past it the oldest is forgotten.
inline constexpr std::size_t paused_calls = 16;

}  // namespace mcp::limits
