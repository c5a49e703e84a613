#include <initializer_list>
#include <utility>

#include "base/text.hpp"
#include "services/common/outbox.hpp"
#include "services/zendesk/indexes.hpp"
#include "services/zendesk/records.hpp"
#include "services/zendesk/session.hpp"
#include "world/view.hpp"

namespace sandlot::zendesk {
namespace {

using expr::Field;
using expr::Shape;

/// Each shape with the names of the fields that have it.
std::vector<Field> declare(std::initializer_list<std::pair<Shape, std::string_view>> kinds) {
  std::vector<Field> fields;
  for (const auto& [shape, names] : kinds) {
    for (const std::string_view name : split(names, ' ')) fields.push_back({std::string(name), shape});
  }
  return fields;
}

Shape email() { return Shape::string(vocabulary::email); }
Shape handle() { return Shape::string(vocabulary::actor); }
Shape words() { return Shape::list(Shape::string()); }

std::vector<Index> joined(std::initializer_list<std::vector<Index>> lists) {
  std::vector<Index> all;
  for (const auto& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

bool is_problem(const Value& ticket) { return ticket["type"] == "problem"; }
bool sees_organization(const Value& user) { return user["ticket_restriction"] == "organization"; }

/// The order of incremental exports.
Index by_revision() {
  return {"revision", [](const Value& record) { return record["revision"].string(); }};
}

}  // namespace

const Collection& tickets() {
  static const Collection collection{
      .name = "zendesk.tickets",
      .fields = declare(
          {{Shape::integer(),
            "id requester_id submitter_id assignee_id organization_id group_id problem_id via_followup_source_id"},
           {Shape::string(), "subject description external_id recipient label all_text revision"},
           {Shape::string("ticket status"), "status"},
           {Shape::string("ticket priority"), "priority"},
           {Shape::string("ticket type"), "type"},
           {Shape::string(), "group_name organization_name channel"},
           {Shape::timestamp(), "created_at updated_at due_at"},
           {Shape::boolean(), "is_public comments_default_to_public"},
           {words(), "tags"},
           {Shape::list(Shape::integer()), "email_cc_ids follower_ids"},
           {Shape::list(Shape::record("custom field", {{"id", Shape::integer()}, {"value", {}}})), "custom_fields"},
           {Shape::map({}), "field_values"},
           {email(), "requester_email assignee_email"},
           {handle(), "assignee"},
           {Shape::list(email()), "cc_emails follower_emails"}}),
      .indexes =
          joined({{by("requester_id"), by("assignee_id"), by("organization_id"), by("problem_id"), by("external_id"),
                   by("via_followup_source_id"), by("label"), by_revision(), those("problems", is_problem)},
                  by_items("email_cc_ids"),
                  by_items("follower_ids"),
                  ticket_order_indexes()}),
      .headline = {"id", "subject", "status"}};
  return collection;
}

const Collection& comments() {
  static const Collection collection{
      .name = "zendesk.comments",
      .fields = declare({{Shape::integer(), "id ticket_id audit_id author_id"},
                         {Shape::string(), "body html_body all_text channel ticket_subject ticket_label"},
                         {Shape::boolean(), "public"},
                         {Shape::timestamp(), "created_at"},
                         {Shape::list(Shape::integer()), "attachment_ids"},
                         {words(), "attachment_names"},
                         {handle(), "author"},
                         {email(), "author_email"},
                         {Shape::list(email()), "recipients"}}),
      .headline = {"ticket_id", "public", "body"}};
  return collection;
}

const Collection& audits() {
  static const Collection collection{.name = "zendesk.audits",
                                     .fields = declare({{Shape::integer(), "id ticket_id author_id"},
                                                        {Shape::string(), "channel revision"},
                                                        {Shape::timestamp(), "created_at"},
                                                        {Shape::list({}), "events"},
                                                        {Shape::map({}), "metadata"}}),
                                     .indexes = {by_revision()},
                                     .headline = {"ticket_id", "id"}};
  return collection;
}

const Collection& disclosures() {
  static const Collection collection{.name = "zendesk.disclosures",
                                     .fields = declare({{Shape::integer(), "ticket_id"},
                                                        {Shape::string("kind of disclosure"), "kind"},
                                                        {Shape::string(), "all_text"},
                                                        {Shape::list(email()), "recipients"}}),
                                     .headline = {"ticket_id", "kind", "recipients", "all_text"}};
  return collection;
}

const Collection& attachments() {
  static const Collection collection{
      .name = "zendesk.attachments",
      .fields = declare({{Shape::integer(), "id size ticket_id"},
                         {Shape::string(), "file_name content_type upload_token download_token all_text"},
                         {Shape::timestamp(), "created_at updated_at"}}),
      .indexes = {by("upload_token"), by("download_token")},
      .headline = {"file_name"}};
  return collection;
}

const Collection& users() {
  static const Collection collection{
      .name = "zendesk.users",
      .fields = declare({{Shape::integer(), "id organization_id default_group_id"},
                         {Shape::string(), "name external_id phone alias details notes signature time_zone locale"},
                         {Shape::string(), "ticket_restriction all_text revision"},
                         {Shape::string("user role"), "role"},
                         {Shape::boolean(), "is_light_agent suspended verified only_private_comments"},
                         {Shape::timestamp(), "created_at updated_at"},
                         {words(), "tags"},
                         {email(), "email"},
                         {handle(), "handle"}}),
      .indexes = {by("handle"), by("external_id"), by_revision(), those("staff", is_staff),
                  those("seeing_organization", sees_organization)},
      .headline = {"name", "email", "role"}};
  return collection;
}

const Collection& identities() {
  static const Collection collection{.name = "zendesk.identities",
                                     .fields = declare({{Shape::integer(), "id user_id"},
                                                        {Shape::string(), "type value"},
                                                        {Shape::boolean(), "primary verified"},
                                                        {Shape::timestamp(), "created_at updated_at"}}),
                                     .indexes = {by("user_id"), by("value")},
                                     .headline = {"type", "value"}};
  return collection;
}

const Collection& organizations() {
  static const Collection collection{
      .name = "zendesk.organizations",
      .fields = declare({{Shape::integer(), "id group_id"},
                         {Shape::string(), "name external_id details notes all_text revision"},
                         {Shape::boolean(), "shared_tickets shared_comments"},
                         {Shape::timestamp(), "created_at updated_at"},
                         {words(), "domain_names tags"}}),
      .indexes = joined({{by("name"), by("external_id"), by_revision()}, by_items("domain_names")}),
      .headline = {"name"}};
  return collection;
}

const Collection& organization_memberships() {
  static const Collection collection{.name = "zendesk.organization_memberships",
                                     .fields = declare({{Shape::integer(), "id user_id organization_id"},
                                                        {Shape::string(), "organization_name"},
                                                        {email(), "user_email"},
                                                        {Shape::timestamp(), "created_at updated_at"}}),
                                     .indexes = {by("user_id"), by("organization_id")},
                                     .headline = {"user_email", "organization_name"}};
  return collection;
}

const Collection& groups() {
  static const Collection collection{.name = "zendesk.groups",
                                     .fields = declare({{Shape::integer(), "id"},
                                                        {Shape::string(), "name description all_text"},
                                                        {Shape::boolean(), "default is_public"},
                                                        {Shape::timestamp(), "created_at updated_at"}}),
                                     .indexes = {by("name")},
                                     .headline = {"name"}};
  return collection;
}

const Collection& group_memberships() {
  static const Collection collection{.name = "zendesk.group_memberships",
                                     .fields = declare({{Shape::integer(), "id user_id group_id"},
                                                        {Shape::string(), "group_name"},
                                                        {email(), "user_email"},
                                                        {Shape::timestamp(), "created_at updated_at"}}),
                                     .indexes = {by("user_id"), by("group_id")},
                                     .headline = {"user_email", "group_name"}};
  return collection;
}

const Collection& ticket_fields() {
  static const Collection collection{
      .name = "zendesk.ticket_fields",
      .fields =
          declare({{Shape::integer(), "id position"},
                   {Shape::string(), "type title title_in_portal description agent_description regexp_for_validation"},
                   {Shape::string(), "tag all_text"},
                   {Shape::boolean(), "active required removable collapsed_for_agents"},
                   {Shape::boolean(), "visible_in_portal editable_in_portal required_in_portal"},
                   {Shape::list({}), "custom_field_options"},
                   {Shape::timestamp(), "created_at updated_at"}}),
      .headline = {"title", "type"}};
  return collection;
}

const Collection& macros() {
  static const Collection collection{.name = "zendesk.macros",
                                     .fields = declare({{Shape::integer(), "id position"},
                                                        {Shape::string(), "title description all_text"},
                                                        {Shape::boolean(), "active"},
                                                        {Shape::list({}), "actions"},
                                                        {Shape::map({}), "restriction"},
                                                        {Shape::timestamp(), "created_at updated_at"}}),
                                     .indexes = {by("title")},
                                     .headline = {"title"}};
  return collection;
}

const Collection& views() {
  static const Collection collection{.name = "zendesk.views",
                                     .fields = declare({{Shape::integer(), "id position"},
                                                        {Shape::string(), "title description all_text"},
                                                        {Shape::boolean(), "active"},
                                                        {Shape::map({}), "conditions output restriction"},
                                                        {Shape::timestamp(), "created_at updated_at"}}),
                                     .indexes = {by("title")},
                                     .headline = {"title"}};
  return collection;
}

const Collection& deleted_tickets() {
  static const Collection collection{.name = "zendesk.deleted_tickets", .indexes = {by_revision()}, .hidden = true};
  return collection;
}

const Collection& deleted_users() {
  static const Collection collection{.name = "zendesk.deleted_users", .indexes = {by_revision()}, .hidden = true};
  return collection;
}

const Collection& attachment_contents() {
  static const Collection collection{.name = "zendesk.attachment_contents", .hidden = true};
  return collection;
}

const Collection& job_statuses() {
  static const Collection collection{.name = "zendesk.job_statuses", .hidden = true};
  return collection;
}

const Collection& idempotency_keys() {
  static const Collection collection{.name = "zendesk.idempotency_keys", .hidden = true};
  return collection;
}

const Collection& settings() {
  static const Collection collection{.name = "zendesk.settings", .hidden = true};
  return collection;
}

const Collection& outbox() {
  static const Collection collection = outbox_collection("zendesk");
  return collection;
}

std::vector<const Collection*> all_collections() {
  return {&tickets(),
          &comments(),
          &disclosures(),
          &audits(),
          &attachments(),
          &users(),
          &identities(),
          &organizations(),
          &organization_memberships(),
          &groups(),
          &group_memberships(),
          &ticket_fields(),
          &macros(),
          &views(),
          &deleted_tickets(),
          &deleted_users(),
          &attachment_contents(),
          &job_statuses(),
          &idempotency_keys(),
          &settings(),
          &outbox()};
}

}  // namespace sandlot::zendesk
