#include <fmt/core.h>

#include <chrono>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "services/common/outbox.hpp"
#include "services/zendesk/attributes.hpp"
#include "services/zendesk/people/people.hpp"
#include "services/zendesk/tickets/comments.hpp"
#include "services/zendesk/wire.hpp"
#include "value/json.hpp"

namespace sandlot::zendesk {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t account_id = 20'260'105;

/// Events have ids as strings.
Value with_text_ids(const Value& record) {
  std::vector<Member> members;
  for (const auto& [key, value] : record.members())
    members.push_back({key, value.is_number() ? as_text(value, "id") : value});
  return Value::object(std::move(members));
}

Value in_capitals(const Value& word) { return word.is_null() ? word : Value(to_upper(word.text())); }

Value ticket_detail(const World& world, const Value& note) {
  Value ticket = find_record(world, tickets(), note["id"]);
  if (ticket.is_null()) ticket = find_record(world, deleted_tickets(), note["id"]);
  return pick(ticket,
              "id assignee_id created_at description external_id group_id is_public organization_id requester_id "
              "subject submitter_id tags updated_at")
      .with(Value::object({{"actor_id", note["actor_id"]},
                           {"status", ticket["deleted_at"].is_null() ? in_capitals(ticket["status"]) : "DELETED"},
                           {"priority", in_capitals(ticket["priority"])},
                           {"type", in_capitals(ticket["type"])},
                           {"via", pick(ticket, "channel")}}));
}

Value event_of(const Emitted& emitted) {
  const Value& event = emitted.note["event"];
  if (emitted.type.starts_with("ticket.comment_")) {
    const Value comment = find_comment(emitted.world, emitted.note["id"], event["id"]);
    const Value author = find_any_user(emitted.world, comment["author_id"]);
    const Value shown = pick(comment, "id body html_body").with("is_public", comment["public"]);
    return Value::object(
        {{"comment", with_text_ids(shown.with(
                         "author", with_text_ids(pick(author, "id name").with("is_staff", is_staff(author)))))}});
  }
  if (emitted.type == "ticket.tags_changed") {
    return Value::object({{"tags_added", tags_without(event["current"], event["previous"])},
                          {"tags_removed", tags_without(event["previous"], event["current"])}});
  }
  if (!is_listed(emitted.type, "ticket.status_changed ticket.priority_changed ticket.type_changed"))
    return with_text_ids(event);
  return Value::object({{"current", in_capitals(event["current"])}, {"previous", in_capitals(event["previous"])}});
}

Value payload(const Emitted& emitted) {
  const std::string_view kind = emitted.type.substr(0, emitted.type.find('.'));
  const Value& id = emitted.note["id"];
  const Value detail = kind == "ticket" ? ticket_detail(emitted.world, emitted.note)
                       : kind == "user"
                           ? pick(find_any_user(emitted.world, id),
                                  "id created_at updated_at email external_id default_group_id organization_id role")
                           : pick(find_record(emitted.world, organizations(), id),
                                  "id created_at updated_at name external_id group_id shared_tickets shared_comments");
  return Value::object({{"type", fmt::format("zen:event-type:{}", emitted.type)},
                        {"account_id", account_id},
                        {"id", emitted.id},
                        {"time", stamp(emitted.entry.at)},
                        {"zendesk_event_version", "2022-11-06"},
                        {"subject", fmt::format("zen:{}:{}", kind, id.integer())},
                        {"detail", with_text_ids(detail)},
                        {"event", event_of(emitted)}});
}

Webhook sign(const Effect& effect, const Attempt&, std::string_view secret, Time now) {
  std::string body = to_json(effect.payload);
  const std::string timestamp = stamp(now).string();
  return {.headers = {{"Content-Type", "application/json; charset=utf-8"},
                      {"User-Agent", "Zendesk Webhook"},
                      {"X-Zendesk-Account-Id", std::to_string(account_id)},
                      {"X-Zendesk-Webhook-Id", "01JGSAND10T0000000000000WH"},
                      {"X-Zendesk-Webhook-Invocation-Id", effect.id.string()},
                      {"X-Zendesk-Webhook-Signature", to_base64(hmac_sha256(secret, timestamp + body))},
                      {"X-Zendesk-Webhook-Signature-Timestamp", timestamp}},
          .body = std::move(body)};
}

}  // namespace

const std::vector<std::string>& event_types() {
  static const std::vector<std::string> types{"ticket.created",
                                              "ticket.comment_added",
                                              "ticket.comment_made_private",
                                              "ticket.comment_redacted",
                                              "ticket.status_changed",
                                              "ticket.priority_changed",
                                              "ticket.type_changed",
                                              "ticket.subject_changed",
                                              "ticket.tags_changed",
                                              "ticket.requester_changed",
                                              "ticket.agent_assignment_changed",
                                              "ticket.group_assignment_changed",
                                              "ticket.organization_changed",
                                              "ticket.external_id_changed",
                                              "ticket.problem_link_changed",
                                              "ticket.task_due_at_changed",
                                              "ticket.merged",
                                              "ticket.soft_deleted",
                                              "ticket.undeleted",
                                              "user.created",
                                              "organization.created"};
  return types;
}

std::shared_ptr<const Outbound> webhooks() {
  Outbound outbound = outbound_of(outbox(), event_types(), payload);
  outbound.webhook = sign;
  outbound.time_to_acknowledge = 12s;
  outbound.retry_delays = {1min, 2min, 4min};
  return std::make_shared<const Outbound>(std::move(outbound));
}

}  // namespace sandlot::zendesk
