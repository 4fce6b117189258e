#include "guides/runner/model/conversation.hpp"

#include <algorithm>
#include <utility>

#include "guides/runner/model/http.hpp"
#include "guides/runner/scenarios/scripted.hpp"

namespace guide {
namespace {

bool is_worth_retrying(const HttpReply& reply) {
  const auto says = [&](const char* code) { return reply.body.find(code) != std::string::npos; };
  // 429 also means that the money has run out, which no wait cures.
  if (reply.status == 429)
    return !says("insufficient_quota") && !says("credit_balance_exhausted") && !says("spend_limit");
  // 409 means that the provider timed out on a lock of its own.
  return reply.status == 408 || reply.status == 409 || reply.status >= 500;
}

/// The start of a reply, for an error. It is redacted before it is shortened, or half a key could remain.
std::string excerpt(const std::string& body, const Keys& keys) {
  const Json parsed = parse_reply(body);
  return brief(keys.redact_all(parsed.is_discarded() ? Json(body) : parsed));
}

}  // namespace

Conversation::Conversation(const ModelSettings& settings, const Keys& keys, std::string system,
                           std::string prompt, Json tools)
    : settings_(settings),
      keys_(keys),
      base_(settings.base_url.substr(0, settings.base_url.find_last_not_of('/') + 1)),
      system_(std::move(system)),
      prompt_(std::move(prompt)),
      tools_(std::move(tools)) {
  open(wire_formats().at(settings.provider)->for_base(base_));
}

void Conversation::open(const WireFormat& wire) {
  wire_ = &wire;
  request_ = wire.open(settings_.model, system_, prompt_, tools_);
}

HttpReply Conversation::post(const Deadline& deadline) {
  const auto send = [&] {
    return post_json(wire_->endpoint(base_), wire_->headers(keys_.get(wire_->key_variable())),
                     request_.dump(), std::min(settings_.request_timeout, deadline.left()));
  };
  HttpReply reply = send();
  while (const WireFormat* other = begun_ ? nullptr : wire_->after_refusal(reply)) {
    open(*other);
    HttpReply next = send();
    // Where the other API doesn't exist, the first refusal is the one that says what is wrong.
    if (next.status == 404) break;
    reply = std::move(next);
  }
  return reply;
}

Turn Conversation::next(const Deadline& deadline, std::vector<std::string>& retries) {
  for (int attempt = 0;; ++attempt) {
    std::string failure;
    Seconds wait = back_off(attempt);
    try {
      const HttpReply reply = post(deadline);
      if (reply.status == 200) return read_turn(reply.body);
      failure =
          "the provider answered HTTP " + std::to_string(reply.status) + ": " + excerpt(reply.body, keys_);
      if (!is_worth_retrying(reply)) throw std::runtime_error(failure);
      wait = std::max(wait, reply.retry_after);
    } catch (const Timeout& timeout) {
      if (deadline.passed()) throw;
      failure = timeout.what();
    } catch (const ConnectionLost& lost) {
      failure = lost.what();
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
    Turn turn = wire_->read(keys_.redact_all(parse_reply(body)));
    for (const Json& message : turn.messages) request_[wire_->history_field()].push_back(message);
    begun_ = true;
    return turn;
  } catch (const Json::exception&) {
    throw std::runtime_error("the provider's reply is broken: " + excerpt(body, keys_));
  }
}

}  // namespace guide
