#include "server/session/lifetime.hpp"

#include "tests/support/catch.hpp"

namespace server::session {

TEST_CASE("A session ends after its linger time, and at most a day after its last client") {
  using namespace std::chrono_literals;
  const Lifetime::Time left = Lifetime::Time() + 100h;
  Lifetime lifetime{.linger = 1h, .client_left = left, .command_ended = left - 5h};
  CHECK(lifetime.next_look(left, false) == left + 1h);
  CHECK(lifetime.next_look(left + 2h, true) > left + 2h);
  CHECK(lifetime.next_look(left + 24h, true) == left + 24h);
  lifetime.command_ended = left + 3h;
  CHECK(lifetime.next_look(left + 3h, false) == left + 4h);
  lifetime.linger = Lifetime::Duration::max();
  CHECK(lifetime.next_look(left + 3h, false) == left + 24h);
  lifetime.linger = 0s;
  CHECK(lifetime.next_look(left + 3h, true) > left + 3h);
}

}  // namespace server::session
