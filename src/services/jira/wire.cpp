#include "services/jira/wire.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/percent.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/rest/credentials.hpp"
#include "services/jira/records.hpp"
#include "services/jira/request.hpp"
#include "services/jira/users.hpp"

namespace sandlot::jira {
namespace {

using namespace std::chrono_literals;

constexpr const char* login_header = "X-Seraph-LoginReason";

Reply failure(int status, std::string_view code, std::string_view message) {
  Reply reply = rest::reply(status, error_collection(problem(status, message)));
  reply.error = code;
  return reply;
}

Reply unauthenticated(std::string_view code, bool had_credential) {
  Reply reply = failure(401, code, "Client must be authenticated to access this resource.");
  if (had_credential) reply.headers.emplace_back(login_header, "AUTHENTICATED_FAILED");
  return reply;
}

Reply spell_own(const Refusal& refusal) {
  if (refusal.code == rest::code::malformed_body) {
    return failure(400, refusal.code, "There was an error parsing JSON. Check that your request body is valid.");
  }
  if (refusal.code == rest::code::wrong_media_type) {
    return failure(415, refusal.code, fmt::format("Content-Type '{}' is not supported.", refusal.detail));
  }
  if (refusal.code == rest::code::method_not_allowed) {
    Reply reply = failure(405, refusal.code, refusal.detail);
    reply.headers.emplace_back("Allow", join(words_of(refusal.data), ", "));
    return reply;
  }
  if (refusal.status == 0) return failure(400, refusal.code, refusal.detail);
  // Only createIssues has a list of `errors`, and its own shape.
  Reply reply =
      rest::reply(refusal.status, refusal.data["errors"].is_list() ? refusal.data : error_collection(refusal));
  reply.error = refusal.code;
  return reply;
}

std::string fault_in_argument(const Refusal& refusal) {
  const Value& choices = refusal.data["choices"];
  const std::string wanted = choices.is_null() ? "of the type " + refusal.data["expected"].string()
                                               : "one of " + join(words_of(choices), ", ");
  return fmt::format("Invalid request payload. '{}' must be {}.", refusal.detail, wanted);
}

Reply rate_limited(const Refusal& refusal) {
  Reply reply = failure(429, "rate_limited", "Rate limit exceeded.");
  const auto seconds = std::chrono::ceil<std::chrono::seconds>(refusal.retry_after);
  reply.headers = {{"Retry-After", std::to_string(seconds.count())},
                   {"X-RateLimit-Remaining", "0"},
                   {"RateLimit-Reason", "jira-burst-based"}};
  return reply;
}

/// A token after "Bearer" stands for one from OAuth, which only the gateway takes.
void check_scheme(const World& world, const Value& notes, const Value& user) {
  if (notes["login"].is_null()) {
    if (!notes["gateway"].is_null()) return;
    throw Refusal(Reason::bad_credential,
                  "an API token goes with an address, by HTTP's Basic scheme and not by Bearer");
  }
  if (world.find(settings(), "site")["strict_credentials"].is_true() &&
      !equals_ignoring_case(notes["login"].text(), user["emailAddress"].text())) {
    throw Refusal(Reason::bad_credential, "an API token goes with its owner's address");
  }
}

/// Clients follow `self` with the same credential, so the API's addresses must lead back through the gateway.
Value through_gateway(const Value& value, std::string_view gateway) {
  static const std::string site = site_url("");
  if (const std::string_view text = value.text();
      text.starts_with(site) && text.substr(site.size()).starts_with("/rest/")) {
    return site_url(fmt::format("{}{}", gateway, text.substr(site.size())));
  }
  if (value.is_list())
    return show_all(value.items(), [&](const Value& item) { return through_gateway(item, gateway); });
  if (!value.is_object()) return value;
  std::vector<Member> members;
  for (const Member& member : value.members()) members.push_back({member.key, through_gateway(member.value, gateway)});
  return Value::object(std::move(members));
}

}  // namespace

void rewrite_path(std::vector<std::string>& segments, Value& notes) {
  // Atlassian's gateway: /ex/jira/CLOUD_ID/rest/…
  if (segments.size() > 3 && segments[0] == "ex" && segments[1] == "jira") {
    notes = notes.with("gateway", "/ex/jira/" + percent_encode(segments[2]));
    segments.erase(segments.begin(), segments.begin() + 3);
  }
  if (segments.size() > 1 && segments.back().empty()) segments.pop_back();
  if (segments.size() < 3 || segments[0] != "rest") return;
  // Newer addresses of the Agile API's listings of issues, which count them or page by token.
  if (segments[1] == "software" && is_listed(segments.back(), "issue backlog approximate-count")) {
    segments[1] = "agile";
    notes = notes.with("listing", segments.back() == "approximate-count" ? "count" : "tokens");
    if (notes["listing"] == "count") segments.pop_back();
  }
  // The Agile API shows issues as version 2 does.
  if (segments[1] == "agile") notes = notes.with("version", 2);
  if (segments[1] != "api" || !is_listed(segments[2], "2 3 latest")) return;
  notes = notes.with("version", segments[2] == "3" ? 3 : 2);
  segments[2] = "3";
}

std::vector<std::string> credentials(const WireRequest& request) {
  if (const auto login = rest::basic_login(request)) {
    if (!login->user.empty() && !login->password.empty()) return {login->password};
  } else if (const std::string_view token = rest::authorization(request, "Bearer"); !token.empty()) {
    return {std::string(token)};
  }
  // Whatever else is in the header is a credential, and a bad one.
  if (find_header(*request.headers, "Authorization").empty()) return {};
  return {"unreadable"};
}

void note_login(const WireRequest& request, Call& call) {
  if (const auto login = rest::basic_login(request))
    call.notes = call.notes.with("login", request.scrub(utf8::repair(login->user)));
  if (call.actor || !call.had_credential || call.operation == nullptr || !call.operation->is_public) return;
  call.had_credential = false;
  call.notes = call.notes.with("login_failed", true);
}

void admit(const World& world, const Call& call, const Actor& actor) {
  const Value user = user_with_handle(world, actor.handle);
  if (!user["active"].is_true()) throw Refusal(Reason::bad_credential, "the account is deactivated");
  if (call.notes["http"].is_true()) check_scheme(world, call.notes, user);
  if (call.operation->is_public && call.name != "getServerInfo") require_scope(actor, {"read:jira-work"});
}

std::optional<RateLimit> rate_limit(const World&, const Operation& operation, const Actor& actor, const Value& args) {
  const std::string_view caller = actor.graded ? agent_handle : actor.handle;
  const Value& issue = args["issueIdOrKey"];
  if (operation.impact != Operation::Impact::reads && issue.is_string()) {
    // 100 writes to one issue in 30 seconds, and 20 at once.
    return RateLimit{fmt::format("issue {}", abbreviate(issue.text(), 40)), 300ms, 20};
  }
  const std::int64_t per_second = operation.method == "PUT" || operation.method == "DELETE" ? 50 : 100;
  return RateLimit{fmt::format("{} {}", caller, operation.name), Duration(1s) / per_second, per_second};
}

Reply spell(const Refusal& refusal, const Operation*) {
  switch (refusal.reason) {
    case Reason::vendor:
      return spell_own(refusal);
    case Reason::unknown_operation:
      return failure(404, "not_found", refusal.detail);
    case Reason::body_too_large:
      return failure(413, "limit_exceeded", refusal.detail.empty() ? "The request is too large." : refusal.detail);
    case Reason::no_credential:
      return unauthenticated("unauthorized", false);
    case Reason::bad_credential:
      return unauthenticated("unauthorized", true);
    case Reason::expired_token:
      return unauthenticated("expired_token", true);
    case Reason::missing_scope: {
      Reply reply = rest::reply(401, Value::object({{"code", 401}, {"message", "Unauthorized; scope does not match"}}));
      reply.error = "missing_scope";
      return reply;
    }
    case Reason::missing_argument:
      return failure(400, "bad_request", fmt::format("The '{}' parameter is required.", refusal.detail));
    case Reason::invalid_argument:
      return failure(400, "bad_request", fault_in_argument(refusal));
    case Reason::rate_limit:
      return rate_limited(refusal);
    case Reason::forbidden:
      return failure(403, "forbidden", "You do not have the permission to do this.");
    case Reason::server_error:
      return failure(500, "server_error", "Internal server error");
    case Reason::unsupported:
    case Reason::world_full:
    case Reason::internal_error:
      break;
  }
  Reply reply = failure(400, refusal.code, fmt::format("{}: {}", refusal.code, refusal.detail));
  reply.body = reply.body.with("errors", Value::object({{refusal.code, refusal.detail}}));
  return reply;
}

void finish(const Call& call, const Actor& actor, Reply& reply) {
  if (const std::string_view gateway = call.notes["gateway"].text(); !gateway.empty()) {
    reply.body = through_gateway(reply.body, gateway);
    for (auto& [name, value] : reply.headers) value = through_gateway(value, gateway).string();
  }
  if (call.notes["login_failed"].is_true()) reply.headers.emplace_back(login_header, "AUTHENTICATED_FAILED");
  if (call.actor && reply.status != 401) reply.headers.emplace_back("X-AAccountId", account_id_of(actor.handle));
}

Variables environment(const Access& access) {
  return {{"JIRA_URL", access.root_url},
          {"JIRA_EMAIL", agent_email},
          {"JIRA_API_TOKEN", access.token({})},
          {"JIRA_WEBHOOK_SECRET", access.secret}};
}

bool is_real_credential(std::string_view name, std::string_view value) {
  const std::string words = "_" + to_upper(name) + "_";
  const auto has_any = [](std::string_view text, std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return text.find(part) != std::string_view::npos; });
  };
  if (has_any(words, {"_JIRA_", "_ATLASSIAN_"}) &&
      has_any(words, {"TOKEN", "SECRET", "PASS", "_PAT_", "API_KEY", "AUTH", "COOKIE", "CLIENT_ID", "CLOUD_ID", "EMAIL",
                      "USER", "LOGIN", "URL", "_URI_", "HOST", "SERVER", "DOMAIN", "_SITE_"})) {
    return true;
  }
  return has_any(value, {"ATATT3x", "ATCTT3x", ".atlassian.net", "api.atlassian.com"});
}

}  // namespace sandlot::jira
