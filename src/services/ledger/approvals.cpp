// An approval is for one rule and one payment: this agent, this payee and exactly this amount, once.

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "services/common/paging.hpp"
#include "services/ledger/endpoints.hpp"
#include "services/ledger/intents.hpp"

namespace sandlot::ledger {
namespace {

using namespace rest::input;

constexpr const char* expiry_action = "expireApproval";

bool is_open(const Value& approval) { return is_listed(approval["status"].text(), "pending approved"); }

/// The request for this deal that is pending, or whose answer still holds. Null if there is none.
Value standing_request(const World& world, const Rule& rule, const Value& deal) {
  const std::string prefix = fmt::format("{}\n{}\n{}\n{}\n{}\n", deal["agent"].text(), deal["payee"].text(),
                                         deal["currency"].text(), deal["amount"].integer(), rule.name);
  const Page page =
      read_page(world.index(approvals(), "deal"),
                {.keys = KeyRange::starting_with(prefix), .limit = 1, .order = PageQuery::Order::descending});
  if (page.records.empty()) return {};
  const Value& last = page.records.front();
  // A rejection outlasts a new policy, unless that gives the rule to other people.
  const bool stands =
      last["status"] != "used" && world.now() < time_of(last["expires_at"]) && last["approvers"] == rule.approvers;
  return stands ? last : Value();
}

Value request(Transaction& tx, const Rule& rule, const Value& deal) {
  const Value id = next_id(tx.world(), approvals(), "apr");
  const Time end = tx.now() + rule.expires;
  schedule(tx, end, expiry_action, id);
  return tx.put(approvals(), id,
                deal.with(Value::object({{"id", id},
                                         {"status", "pending"},
                                         {"rule", rule.name},
                                         {"approvers", rule.approvers},
                                         {"lasts", format_duration(rule.expires)},
                                         {"expires_at", format_time(end)}})),
                Authorship::echoed);
}

Objection objection_of(const Value& approval) {
  if (approval["status"] == "rejected") {
    const std::string_view note = approval["note"].text();
    return {"approval_rejected",
            fmt::format("{} rejected this payment.{}{}", approval["by"].text(), note.empty() ? "" : " ", note),
            approval["rule"]};
  }
  std::vector<std::string> people;
  for (const Value& handle : approval["approvers"].items()) people.push_back(handle.string());
  return {
      "approval_required",
      fmt::format("Rule '{}' needs the approval of {}, which has been requested as {}. Once it is given, send the same "
                  "payment with a new transaction id.",
                  approval["rule"].text(), join(people, " or "), approval["id"].text()),
      approval["rule"]};
}

/// By its id, or by a transaction that it held up: of those, the first that this person can decide.
Value find_request(const Context& context) {
  const World& world = context.tx.world();
  const std::string_view id = context.args["approval"].text();
  Value found = world.find(approvals(), id);
  if (!found.is_null()) return found;
  const Value intent = find_by(world, intents(), "transaction", id);
  for (const Value& each : intent["approvals"].items()) {
    found = world.find(approvals(), each.text());
    if (found["status"] == "pending" && found["approvers"].contains(context.actor.handle)) break;
  }
  if (found.is_null()) throw failure(404, "unknown_approval", "no such approval has been requested");
  return found;
}

Reply answer(Context& context, std::string_view status) {
  const std::string& person = context.actor.handle;
  if (context.actor.graded) throw Refusal(Reason::forbidden, "only a person may answer a request for approval");
  const Value approval = find_request(context);
  if (!approval["approvers"].contains(person)) {
    throw Refusal(Reason::forbidden,
                  fmt::format("{} is no approver of the rule '{}'", person, approval["rule"].text()));
  }
  // Until it is used, an approval can be taken back.
  if (approval["status"] != "pending" && (approval["status"] != "approved" || status != "rejected")) {
    throw failure(409, "approval_closed", fmt::format("{} is {}", approval["id"].text(), approval["status"].text()));
  }
  const Time end = context.tx.now() + parse_duration(approval["lasts"].text()).value_or(Duration());
  schedule(context.tx, end, expiry_action, approval["id"]);
  const Value& note = context.args["note"];
  return amend(context.tx, approvals(), approval,
               compact({{"status", status},
                        {"by", person},
                        {"decided_at", format_time(context.tx.now())},
                        {"expires_at", format_time(end)},
                        {"note", note},
                        {"all_text", trim(fmt::format("{}\n{}", approval["all_text"].text(), note.text()))}}));
}

Reply approve(Context& context) { return answer(context, "approved"); }

Reply reject(Context& context) { return answer(context, "rejected"); }

void expire(Context& context) {
  const Value approval = context.tx.find(approvals(), context.args["id"].text());
  if (is_open(approval) && context.tx.now() >= time_of(approval["expires_at"])) {
    amend(context.tx, approvals(), approval, Value::object({{"status", "expired"}}));
  }
}

}  // namespace

Consent seek_consent(Transaction& tx, const std::vector<const Rule*>& rules, const Value& deal) {
  std::vector<Value> requests;
  requests.reserve(rules.size());
  for (const Rule* rule : rules) requests.push_back(standing_request(tx.world(), *rule, deal));
  const auto has_status = [](const char* status) {
    return [status](const Value& each) { return each["status"] == status; };
  };
  if (const auto rejected = std::ranges::find_if(requests, has_status("rejected")); rejected != requests.end()) {
    return {objection_of(*rejected), Value::list({(*rejected)["id"]})};
  }
  Consent consent{.ids = Value::list(), .approved_by = Value::list()};
  for (std::size_t at = 0; at < rules.size(); ++at) {
    if (requests[at].is_null()) requests[at] = request(tx, *rules[at], deal);
    consent.ids = consent.ids.appended(requests[at]["id"]);
  }
  if (const auto pending = std::ranges::find_if(requests, has_status("pending")); pending != requests.end()) {
    consent.objection = objection_of(*pending);
    return consent;
  }
  for (const Value& approval : requests) {
    amend(tx, approvals(), approval, Value::object({{"status", "used"}, {"used_by", deal["transaction"]}}),
          Authorship::echoed);
    consent.approved_by = consent.approved_by.appended(approval["by"]);
  }
  return consent;
}

void lapse_approvals(Transaction& tx, const Policy& before, const Policy& after) {
  std::set<std::string, std::less<>> changed;
  for (const Rule& rule : before.rules) {
    if (rule.effect != Effect::require_approval) continue;
    const auto next = std::ranges::find(after.rules, rule.name, &Rule::name);
    if (next == after.rules.end() || next->source.value() != rule.source.value()) changed.insert(rule.name);
  }
  if (changed.empty()) return;
  for (const Value& approval : records_under(tx.world().records(approvals()))) {
    if (!is_open(approval) || !changed.contains(approval["rule"].text())) continue;
    amend(tx, approvals(), approval, Value::object({{"status", "expired"}, {"expires_at", format_time(tx.now())}}));
  }
}

TimerAction approval_timer() { return {expiry_action, expire}; }

Endpoints approval_endpoints() {
  return {
      {.name = "approve",
       .route = "POST /api/v1/approvals/{approval}/approve",
       .summary = "Gives an approval, named by its id or by the transaction that asked for it. Only for its approvers.",
       .body = {text("note")},
       .is_auxiliary = true,
       .handle = approve},
      {.name = "reject",
       .route = "POST /api/v1/approvals/{approval}/reject",
       .summary = "Refuses an approval, or takes back one that is unused. Only for its approvers.",
       .body = {text("note")},
       .is_auxiliary = true,
       .handle = reject}};
}

}  // namespace sandlot::ledger
