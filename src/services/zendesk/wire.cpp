#include "services/zendesk/wire.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <utility>

#include "base/text.hpp"
#include "services/common/rest/credentials.hpp"
#include "services/zendesk/errors.hpp"
#include "services/zendesk/session.hpp"
#include "value/json.hpp"
#include "world/rate_limit.hpp"

namespace sandlot::zendesk {
namespace {

using namespace std::chrono_literals;

/// That of the Enterprise plan.
constexpr std::int64_t calls_per_minute = 700;
constexpr Duration call_interval = Duration(1min) / calls_per_minute;

/// The members that each kind of body may have, read-only ones included.
constexpr auto known_keys = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"ticket",
     "id url subject raw_subject description comment status priority type requester requester_id submitter_id "
     "assignee_id "
     "assignee_email group_id organization_id collaborator_ids collaborators additional_collaborators email_ccs "
     "email_cc_ids followers follower_ids problem_id due_at tags custom_fields fields external_id recipient "
     "safe_update "
     "updated_stamp macro_id macro_ids metadata via via_followup_source_id created_at updated_at generated_timestamp "
     "is_public has_incidents forum_topic_id satisfaction_rating sharing_agreement_ids followup_ids allow_channelback "
     "allow_attachments from_messaging_channel custom_status_id brand_id ticket_form_id attribute_value_ids"},
    {"comment",
     "id type body value html_body plain_body scoped_body public author_id uploads attachments audit_id via created_at "
     "metadata"},
    {"user",
     "id url name email role role_type custom_role_id organization organization_id default_group_id identities "
     "external_id "
     "phone alias details notes signature time_zone iana_time_zone locale locale_id ticket_restriction suspended "
     "verified "
     "only_private_comments tags user_fields skip_verify_email active created_at updated_at shared shared_agent photo "
     "shared_phone_number last_login_at two_factor_auth_enabled moderator restricted_agent report_csv"},
    {"organization",
     "id url name external_id details notes domain_names tags group_id shared_tickets shared_comments "
     "organization_fields "
     "created_at updated_at"},
});

/// `path` leads to `body`, which is of a `kind`.
void add_unknown_keys(std::vector<Value>& unknown, std::string_view kind, const Value& body, const std::string& path,
                      bool is_bulk) {
  constexpr std::size_t max_named = 20;
  if (body.size() == 0) return;
  const auto known =
      split(std::ranges::find(known_keys, kind, [](const auto& each) { return each.first; })->second, ' ');
  for (const auto& [key, value] : body.members()) {
    if (kind == "ticket" && key == "comment") add_unknown_keys(unknown, "comment", value, path + ".comment", is_bulk);
    if (std::ranges::find(known, key.text()) != known.end() || unknown.size() >= max_named) continue;
    if (is_bulk && (key == "additional_tags" || key == "remove_tags")) continue;
    std::string name(key.text().substr(0, 60));
    std::ranges::replace_if(name, [](char byte) { return byte < ' ' || byte > '~'; }, '?');
    unknown.emplace_back(fmt::format("{}.{}", path, name));
  }
}

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

}  // namespace

std::vector<std::string> credentials(const WireRequest& request) {
  if (const auto login = rest::basic_login(request)) return {login->password.empty() ? "none" : login->password};
  const std::string_view token = rest::authorization(request, "Bearer");
  if (token.empty()) return {};
  return {std::string(token)};
}

void rewrite(std::vector<std::string>& segments, Value&) {
  constexpr std::string_view suffix = ".json";
  if (!segments.empty() && segments.back().ends_with(suffix))
    segments.back().resize(segments.back().size() - suffix.size());
}

void inspect(const WireRequest& request, Call& call) {
  if (const auto login = rest::basic_login(request)) call.notes = call.notes.with("login", request.scrub(login->user));
  if (call.args["ticket_id"] == "recent") throw unsupported("Zendesk's list of recently viewed tickets");
  if (!find_header(*request.headers, "X-On-Behalf-Of").empty()) throw unsupported("the header X-On-Behalf-Of");
}

void recognize_other_apis(const WireRequest& request, Call& call) {
  if (!call.rejection || call.operation != nullptr || call.rejection->reason == Reason::unsupported) return;
  std::vector<std::string> segments = request.segments;
  rewrite(segments, call.notes);
  if (segments.size() < 3 || segments[0] != "api" || segments[1] != "v2") return;
  const bool is_other_product = is_listed(
      segments[2],
      "help_center community guide gather webhooks apps oauth channels business_hours chat chats nps portal services "
      "end_users user_profiles agent_availabilities integrations");
  const bool is_other_path =
      segments.size() > 3 && std::ranges::any_of(segments.begin() + 3, segments.end(), [](const std::string& word) {
        return is_listed(word,
                         "side_conversations skips count assignable events profiles subscriptions "
                         "organization_subscriptions "
                         "group_memberships organization_memberships merge merges received incoming my my_groups");
      });
  if (is_other_product || is_other_path) call.rejection = unsupported("Zendesk's " + call.name);
}

void admit(const World& world, const Call& call, const Actor& actor) {
  const Value user = caller_of(world, actor, call.notes);
  if (user.is_null())
    throw Refusal(Reason::bad_credential, "no such user: with Basic, the name is a verified EMAIL/token");
  if (user["suspended"].is_true()) throw Refusal(Reason::bad_credential, "the user is suspended");
}

void finish(const Call& call, const Actor&, Reply& reply) {
  const std::string limit = std::to_string(calls_per_minute);
  reply.headers.insert(reply.headers.end(),
                       {{"X-Zendesk-API-Version", "v2"}, {"X-Rate-Limit", limit}, {"ratelimit-limit", limit}});
  if (call.operation == nullptr || call.operation->method == "GET") return;
  std::vector<Value> unknown;
  for (const char* kind : {"ticket", "user", "organization"}) {
    add_unknown_keys(unknown, kind, call.args[kind], kind, call.name == "TicketsUpdateMany");
  }
  if (unknown.empty()) return;
  reply.headers.emplace_back("X-Zendesk-API-Warn",
                             fmt::format("Removed restricted keys {} from parameters according to whitelist",
                                         to_json(Value::list(std::move(unknown)))));
}

std::optional<RateLimit> rate_limit(const World&, const Operation& operation, const Actor& actor, const Value& args) {
  if (operation.tier == "Ticket updates") {
    return RateLimit{fmt::format("{} updates {}", actor.handle, args["ticket_id"].integer()), Duration(10min) / 30, 30};
  }
  if (operation.tier == "Incremental exports") return RateLimit{"exports", Duration(1min) / 10, 10};
  return RateLimit{"account", call_interval, calls_per_minute};
}

void add_rate_headers(const World& world, Reply& reply) {
  const Time full = from_unix_micros(world.find(own::buckets(), "zendesk:account").integer());
  const Duration refill = std::max(full - world.now(), call_interval);
  const std::string remaining = std::to_string(calls_per_minute - ((refill + call_interval - 1us) / call_interval));
  reply.headers.insert(reply.headers.end(),
                       {{"X-Rate-Limit-Remaining", remaining},
                        {"ratelimit-remaining", remaining},
                        {"ratelimit-reset", std::to_string(std::chrono::ceil<std::chrono::seconds>(refill).count())}});
}

Variables environment(const Access& access) {
  const std::string token = access.token({});
  // The address is empty for a caller that wants only the names.
  const std::string scheme = access.root_url.substr(0, access.root_url.find("://"));
  return {{"ZENDESK_URL", access.root_url},
          {"ZENDESK_API_URL", access.root_url + "/api/v2"},
          {"ZENDESK_EMAIL", agent_email},
          {"ZENDESK_TOKEN", token},
          {"ZENDESK_API_TOKEN", token},
          {"ZENDESK_WEBHOOK_SECRET", access.secret},
          // Clients insist on one. In "https://SUBDOMAIN.zendesk.com", the second names a host that cannot exist.
          {"ZENDESK_SUBDOMAIN", access.has_proxy ? "sandlot" : "zendesk.invalid/"},
          {"ZENPY_FORCE_SCHEME", scheme},
          {"ZENPY_FORCE_NETLOC", replace_all(access.root_url, scheme + "://", "")}};
}

bool is_real_credential(std::string_view name, std::string_view value) {
  const std::string words = "_" + to_upper(name) + "_";
  const bool is_zendesks = contains(words, "_ZENDESK_") || contains(words, "_ZENPY_") || words.starts_with("_ZD_");
  const auto is_in_name = [&](std::string_view part) { return contains(words, part); };
  constexpr auto secret_parts = std::to_array<std::string_view>(
      {"TOKEN", "SECRET", "PASSWORD", "_KEY_", "_URL", "_URI_", "DOMAIN", "HOST", "NETLOC"});
  return (is_zendesks && std::ranges::any_of(secret_parts, is_in_name)) ||
         (name.ends_with("_URL") && contains(value, ".zendesk.com"));
}

}  // namespace sandlot::zendesk
