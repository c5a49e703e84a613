#include "world/circumstances.hpp"

#include <algorithm>

#include "world/own_service.hpp"
#include "world/service.hpp"

namespace sandlot {
namespace {

const Service* service_of(const Entry& entry, const Blueprint& blueprint) {
  const std::string_view name = entry.op.text().substr(0, entry.op.text().find('.'));
  return name == own_service().name ? &own_service() : blueprint.find_service(name);
}

std::string_view name_in(const Entry& entry) { return entry.op.text().substr(entry.op.text().find('.') + 1); }

Refusal read_rejection(const Value& stored) {
  Refusal refusal(stored["code"].string(), stored["detail"].string(), stored["data"]);
  const auto& names = reason_names();
  if (const auto name = std::ranges::find(names, stored["reason"].text()); name != names.end())
    refusal.reason = static_cast<Reason>(name - names.begin());
  refusal.retry_after = Duration(stored["retry_after_us"].integer());
  refusal.status = static_cast<int>(stored["status"].integer());
  return refusal;
}

}  // namespace

const std::vector<std::string>& reason_names() {
  static const std::vector<std::string> names{
      "vendor",        "unknown_operation", "body_too_large",   "no_credential", "bad_credential",
      "missing_scope", "missing_argument",  "invalid_argument", "rate_limit",    "forbidden",
      "expired_token", "server_error",      "unsupported",      "world_full",    "internal_error"};
  return names;
}

Value circumstances_of(const Call& call, const Value& args) {
  std::vector<Member> members;
  if (!call.notes.is_null()) {
    const bool holds_credential = call.notes.find(credential_note) != nullptr;
    members.push_back({"notes", holds_credential ? call.notes.without(credential_note) : call.notes});
  }
  if (call.args != args) members.push_back({"sent", call.args});
  if (call.actor && !call.actor->scopes.is_null()) members.push_back({"scopes", call.actor->scopes});
  if (call.actor && !call.actor->grant.is_null()) members.push_back({"grant", call.actor->grant});
  if (!call.actor && call.had_credential) members.push_back({"had_credential", true});
  if (call.operation == nullptr) members.push_back({"unrouted", true});
  const Value circumstances = members.empty() ? Value() : Value::object(std::move(members));
  return call.rejection ? with_rejection(circumstances, *call.rejection) : circumstances;
}

Value with_rejection(const Value& circumstances, const Refusal& refusal) {
  return Value::object()
      .with(circumstances)
      .with("rejection", Value::object({{"reason", reason_names()[static_cast<std::size_t>(refusal.reason)]},
                                        {"code", refusal.code},
                                        {"detail", refusal.detail},
                                        {"data", refusal.data},
                                        {"retry_after_us", refusal.retry_after.count()},
                                        {"status", refusal.status}}));
}

std::optional<Call> call_behind(const Entry& entry, const Blueprint& blueprint) {
  const Value& known = entry.circumstances;
  const Value* sent = known.find("sent");
  Call call{.service = service_of(entry, blueprint),
            .name = std::string(name_in(entry)),
            .args = sent != nullptr ? *sent : entry.args,
            .notes = known["notes"],
            .had_credential = known["had_credential"].is_true(),
            .waited = entry.waited,
            .tool = entry.tool};
  if (call.service == nullptr) return {};
  if (!known["rejection"].is_null()) call.rejection = read_rejection(known["rejection"]);
  if (!call.rejection || !known["unrouted"].is_true()) {
    call.operation = call.service->find_operation(call.name);
    if (call.operation == nullptr) return {};
  }
  if (!entry.actor.is_null()) {
    call.actor = Actor{entry.actor.string(), entry.graded, known["scopes"], known["grant"]};
    call.had_credential = entry.kind == Entry::Kind::call;
  }
  if (entry.kind == Entry::Kind::step) call.step = entry.id.string();
  return call;
}

const Operation* operation_of(const Entry& entry, const Blueprint& blueprint) {
  const Service* service = service_of(entry, blueprint);
  return service != nullptr ? service->find_operation(name_in(entry)) : nullptr;
}

}  // namespace sandlot
