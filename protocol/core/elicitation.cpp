#include "protocol/core/elicitation.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "base/random.hpp"
#include "protocol/core/limits.hpp"
#include "protocol/core/pending_calls.hpp"

namespace mcp {
namespace {

constexpr std::string_view elicit_method = "elicitation/create";
constexpr std::string_view approval_key = "approve";

/// The form has a field so that a client which accepts empty forms unseen still has to ask. The field is
/// optional and ticked already, since a required one takes three keys in Claude Code.
Json approval_form(const std::string& question) {
  Json schema{{"type", "object"}};
  schema["properties"][approval_key] = {{"type", "boolean"}, {"title", "Approve"}, {"default", true}};
  return {{"message", question}, {"requestedSchema", std::move(schema)}};
}

Verdict verdict_of(const Json& answer) {
  const Json& action = member(answer, "action");
  if (action != "accept") return action == "decline" ? Verdict::declined : Verdict::dismissed;
  const Json& box = member(member(answer, "content"), approval_key);
  return box.is_null() || box == true ? Verdict::approved : Verdict::declined;
}

}  // namespace

Json approval_request(const std::string& question, const std::string& token) {
  Json interim{{"resultType", "input_required"}, {"requestState", token}};
  interim["inputRequests"][approval_key] = {{"method", elicit_method}, {"params", approval_form(question)}};
  return interim;
}

std::optional<Verdict> verdict_in(const Json& params) {
  const Json& answer = member(member(params, "inputResponses"), approval_key);
  return answer.is_null() ? std::nullopt : std::optional(verdict_of(answer));
}

bool Elicitation::can_ask(const Exchange& exchange) const {
  const ClientProfile& profile = exchange.request.profile;
  return profile.shows_forms && (is_modern(profile.revision) || peer_.listens());
}

void Elicitation::ask(Exchange& exchange, const std::string& question, Duration timeout,
                      std::function<void(Verdict)> then) {
  if (question.size() > limits::question_bytes) return then(Verdict::too_long);
  const ClientProfile profile = exchange.request.profile;
  const Time deadline = exchange.arrived + timeout;

  if (!is_modern(profile.revision)) {
    if (!can_ask(exchange)) return then(Verdict::cannot_ask);
    return peer_.ask(elicit_method, approval_form(question), deadline, exchange.stop.get_token(),
                     [then = std::move(then)](const Json& response) {
                       if (response.is_null()) return then(Verdict::unanswered);
                       if (!member(response, "error").is_null()) return then(Verdict::cannot_ask);
                       then(verdict_of(member(response, "result")));
                     });
  }

  if (!profile.shows_forms) {
    return exchange.refuse(
        Fault(Code::missing_capability,
              "Nothing was done: this call needs the user's approval, and the client can't ask",
              {{"requiredCapabilities", {{"elicitation", Json::object()}}}}));
  }
  const Json& params = *exchange.params;
  auto subject = serialize(member(params, "name")) + serialize(member(params, "arguments")) + question;
  if (const auto verdict = redeem(params, subject)) return then(*verdict);

  exchange.answer(approval_request(question, issue(std::move(subject), deadline)));
}

/// Uses up the ticket that `params` names, and returns its verdict. Nothing if the question has to be put, or
/// put again.
std::optional<Verdict> Elicitation::redeem(const Json& params, const std::string& subject) {
  const auto* token = member(params, "requestState").get_ptr<const std::string*>();
  if (!token) return std::nullopt;
  const auto found = std::ranges::find(tickets_, *token, &Ticket::token);
  if (found == tickets_.end()) return Verdict::unanswered;
  const Ticket ticket = std::move(*found);
  tickets_.erase(found);
  ticket_bytes_ -= ticket.subject.size();

  if (const auto verdict = verdict_in(params); verdict != Verdict::approved) return verdict;
  if (link_.now() >= ticket.expires || ticket.subject != subject) return std::nullopt;
  return Verdict::approved;
}

std::string Elicitation::issue(std::string subject, Time expires) {
  // A ticket that has expired stays, to tell a late approval from one that was used already.
  while (!tickets_.empty() && (tickets_.size() >= limits::open_questions ||
                               ticket_bytes_ + subject.size() > limits::open_question_bytes)) {
    ticket_bytes_ -= tickets_.front().subject.size();
    tickets_.pop_front();
  }
  tickets_.push_back({base::random_digits(), std::move(subject), expires});
  ticket_bytes_ += tickets_.back().subject.size();
  return tickets_.back().token;
}

}  // namespace mcp
