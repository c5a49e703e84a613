#include "services/openapi/wire/input.hpp"

#include <algorithm>

#include "base/result.hpp"
#include "services/openapi/wire/arguments.hpp"
#include "services/openapi/wire/credentials.hpp"
#include "services/openapi/wire/read_only.hpp"
#include "services/openapi/wire/refusals.hpp"

namespace sandlot::openapi {
namespace wire {
namespace {

constexpr std::size_t max_flaws = 10;

void check_slot(const Slot& slot, const std::optional<Value>& value, std::vector<Flaw>& flaws) {
  if (!value) {
    // A path slot that the template lacks is a flaw of the description.
    if (slot.required && slot.place != Place::path) flaws.push_back(flaw_of(&slot, {.message = "is required"}));
    return;
  }
  // A parameter often borrows the schema of a record's field, which says `readOnly` of the record.
  for (schema::Violation& violation : schema::validate(slot.schema, *value)) {
    flaws.push_back(flaw_of(&slot, std::move(violation)));
  }
}

/// Generators describe the `value` of a JSON Patch, which may be anything, as an object. The patched item is checked.
bool is_about_patch_value(const schema::Schema& body, const schema::Violation& violation) {
  const schema::Outline& step = body.outline().items.outline();
  return violation.keyword == "type" && violation.path.size() == 2 && violation.path.back() == "value" &&
         step.property("op") != nullptr && step.property("path") != nullptr;
}

Result<Input, Refusal> check(const Endpoint& endpoint, const Sent& sent, const auto& is_secret) {
  if (sent.problem) return *sent.problem;
  std::vector<Flaw> flaws;
  std::vector<Member> path;
  std::vector<Member> query = sent.other_query;
  std::vector<Member> headers;
  for (std::size_t at = 0; at < endpoint.slots.size(); ++at) {
    const Slot& slot = endpoint.slots[at];
    const std::optional<Value>& value = sent.slots[at];
    if (!value && (!slot.required || !is_parameter(slot) || is_secret(slot))) continue;
    check_slot(slot, value, flaws);
    if (!value || value->is_null() || slot.place == Place::cookie) continue;
    (slot.place == Place::path ? path : slot.place == Place::query ? query : headers).push_back({slot.name, *value});
  }
  // The journal keeps all three, and most are empty.
  const Value none = Value::object();
  const auto object = [&](std::vector<Member>& members) {
    return members.empty() ? none : Value::object(std::move(members));
  };
  Input input{object(path), object(query), object(headers)};
  if (sent.body && sent.content != nullptr) {
    input.body = *sent.body;
    // The media type says that a JSON Patch is a list, even where the schema is that of the thing to be patched.
    const bool is_patch = sent.content->media_type == "application/json-patch+json" && input.body.is_list();
    if (!is_patch || sent.content->schema.outline().type != schema::Type::object) input.schema = sent.content->schema;
    for (schema::Violation& violation : drop_read_only_and_validate(input.schema, input.body)) {
      if (!is_about_patch_value(input.schema, violation)) flaws.push_back(flaw_of(nullptr, std::move(violation)));
    }
  } else if (endpoint.body_required && !endpoint.body.empty()) {
    flaws.push_back(flaw_of(nullptr, {.message = "is required"}));
  }
  if (flaws.empty()) return input;
  return refuse_flaws(std::span(flaws).first(std::min(flaws.size(), max_flaws)));
}

Input from_notes(const Endpoint& endpoint, const Value& notes) {
  if (notes.find("reason") != nullptr) {
    Refusal refusal(notes["code"].string(), notes["detail"].string(), notes["data"]);
    refusal.reason = static_cast<Reason>(notes["reason"].integer());
    refusal.status = static_cast<int>(notes["status"].integer());
    throw refusal;
  }
  const Value& content = notes["content"];
  return {notes["path"],
          notes["query"],
          notes["headers"],
          notes["body"],
          content.is_integer() ? endpoint.body[static_cast<std::size_t>(content.integer())].schema : schema::Schema(),
          notes["key"].string()};
}

Input from_args(const Endpoint& endpoint, const Value& args) {
  auto input = check(endpoint, ArgumentNames(endpoint).from_args(args),
                     [&](const Slot& slot) { return is_credential(endpoint, slot); });
  if (!input) throw input.error();
  for (const auto& [name, value] : input->headers.members()) {
    if (is_idempotency_header(name.text())) input->idempotency_key = value.text();
  }
  return *std::move(input);
}

}  // namespace

bool is_idempotency_header(std::string_view name) {
  return equals_ignoring_case(name, "Idempotency-Key") || equals_ignoring_case(name, "X-Idempotency-Key");
}

Value to_notes(const Endpoint& endpoint, const Sent& sent, const Credentials& credentials,
               std::string_view idempotency_key) {
  const auto input = check(endpoint, sent, [&](const Slot& slot) { return credentials.go_in(slot.place, slot.name); });
  if (!input) {
    const Refusal& refusal = input.error();
    return Value::object({{"reason", static_cast<int>(refusal.reason)},
                          {"code", refusal.code},
                          {"detail", refusal.detail},
                          {"data", refusal.data},
                          {"status", refusal.status}});
  }
  return Value::object({{"path", input->path},
                        {"query", input->query},
                        {"headers", input->headers},
                        {"body", input->body},
                        {"content", sent.content != nullptr ? Value(sent.content - endpoint.body.data()) : Value()},
                        {"key", idempotency_key}});
}

}  // namespace wire

Input read_input(const Endpoint& endpoint, const Context& context) {
  return context.notes.is_object() ? wire::from_notes(endpoint, context.notes)
                                   : wire::from_args(endpoint, context.args);
}

}  // namespace sandlot::openapi
