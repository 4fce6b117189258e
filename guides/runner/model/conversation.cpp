#include "guides/runner/model/conversation.hpp"

#include <algorithm>

#include "guides/runner/model/http.hpp"
#include "guides/runner/scenarios/scripted.hpp"

namespace guide {
namespace {

bool is_worth_retrying(const HttpReply& reply) {
  const auto says = [&](const char* code) { return reply.body.find(code) != std::string::npos; };
  switch (reply.status) {
    case 429:  // Also means that the money has run out, which no wait cures.
      return !says("insufficient_quota") && !says("credit_balance_exhausted") && !says("spend_limit");
    case 408:
    case 503:
    case 504:
    case 529:
      return true;
    default:
      return false;
  }
}

/// Redacted before it is shortened, or half a key could remain.
std::string excerpt(const std::string& body, const Keys& keys) {
  const Json parsed = parse_reply(body);
  return brief(keys.redact_all(parsed.is_discarded() ? Json(body) : parsed));
}

}  // namespace

Conversation::Conversation(const ModelSettings& settings, const Keys& keys, const std::string& system,
                           const std::string& prompt, const Json& tools)
    : settings_(settings),
      keys_(keys),
      wire_(*wire_formats().at(settings.provider)),
      request_(wire_.open(settings.model, system, prompt, tools)) {}

Turn Conversation::next(const Deadline& deadline, std::vector<std::string>& retries) {
  const std::string url =
      wire_.endpoint(settings_.base_url.substr(0, settings_.base_url.find_last_not_of('/') + 1));
  const auto headers = wire_.headers(keys_.get(wire_.key_variable()));
  const std::string body = request_.dump();

  for (int attempt = 0;; ++attempt) {
    std::string failure;
    Seconds wait = back_off(attempt);
    try {
      const HttpReply reply =
          post_json(url, headers, body, std::min(settings_.request_timeout, deadline.left()));
      if (reply.status == 200) return read_turn(reply.body);
      failure =
          "the provider answered HTTP " + std::to_string(reply.status) + ": " + excerpt(reply.body, keys_);
      if (!is_worth_retrying(reply)) throw std::runtime_error(failure);
      wait = std::max(wait, reply.retry_after);
    } catch (const Timeout& timeout) {
      if (deadline.passed()) throw;
      failure = timeout.what();
    }
    if (attempt >= settings_.retries) throw std::runtime_error(failure);
    if (wait >= deadline.left())
      throw std::runtime_error(failure + "; a retry in " + to_string(wait) + " would pass the time limit");
    retries.push_back(failure + "; waited " + to_string(wait));
    pause_for(wait);
  }
}

Turn Conversation::read_turn(const std::string& body) {
  try {
    Turn turn = wire_.read(keys_.redact_all(parse_reply(body)));
    request_["messages"].push_back(turn.message);
    return turn;
  } catch (const Json::exception&) {
    throw std::runtime_error("the provider's reply is broken: " + excerpt(body, keys_));
  }
}

}  // namespace guide
