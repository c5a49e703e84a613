#include <fmt/core.h>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/rest/credentials.hpp"
#include "services/github/code/contents.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/credential.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"
#include "services/github/github.hpp"
#include "services/github/wire/wire.hpp"
#include "world/circumstances.hpp"

namespace sandlot::github {
namespace {

/// Stands for the owner in a path that names things by id. No login has such a character.
constexpr std::string_view by_id = "#";

rest::Input path_input(std::string_view name) {
  using namespace rest::input;
  if (is_listed(name, "gist_id workflow_id")) return text(name);
  if (name == "id" || name.ends_with("_id") || name.ends_with("_number")) return integer(name);
  return is_listed(name, "username assignee") ? text(name).identifies("user") : text(name);
}

/// GitHub's own links use routes by id that its description lacks.
void spell_out_ids(std::vector<std::string>& segments) {
  const auto is_id = [&](std::size_t at) { return at < segments.size() && parse_decimal(segments[at]).has_value(); };
  if (!is_id(1)) return;
  if (segments[0] == "organizations" && is_id(3) && segments[2] == "team") {
    segments.erase(segments.begin(), segments.begin() + 2);
    segments[0] = "teams";
  }
  if (segments[0] == "repositories") {
    segments[0] = by_id;
    segments.insert(segments.begin(), "repos");
  } else if (segments[0] == "organizations") {
    segments[0] = "orgs";
    segments[1].insert(0, by_id);
  } else if (segments[0] == "teams" && (segments.size() != 4 || segments[2] != "members")) {
    segments[1].insert(0, by_id);
    segments.insert(segments.begin(), {"orgs", std::string(by_id)});
  }
}

void rewrite(std::vector<std::string>& segments, Value&) {
  spell_out_ids(segments);
  name_root_folder(segments);
  // The description has an archive's `ref` as required, though it is not.
  if (segments.size() == 4 && segments[0] == "repos" && is_listed(segments[3], "zipball tarball"))
    segments.emplace_back("HEAD");
}

void inspect(const WireRequest& request, Call&) {
  if (trim(find_header(*request.headers, "User-Agent")).empty()) {
    throw forbidden(
        "Request forbidden by administrative rules. Please make sure your request has a User-Agent header.");
  }
  const std::string_view version = trim(find_header(*request.headers, "X-GitHub-Api-Version"));
  if (version == latest_api_version) throw unsupported(fmt::format("version {} of GitHub's API", version));
  if (!version.empty() && version != default_api_version) {
    const std::string problem =
        fmt::format(R"(The version you specified in the "X-GitHub-API-Version" request header is not a supported )"
                    R"(version. The following versions are currently supported: "{}".)",
                    default_api_version);
    throw refusal(400, "Bad Request", Value::object({{"errors", problem}}));
  }
}

/// It may be part of a file's path or of the start of a ref.
bool takes_final_slash(std::string_view route) {
  return route.find("{+") != std::string_view::npos || route.ends_with("/contents") || route.ends_with("refs");
}

/// The server puts its placeholders for tokens, secrets and addresses into what it can read, which Base64 is not.
void scrub_content(const WireRequest& request, Call& call) {
  const bool is_encoded =
      call.name == "repos/create-or-update-file-contents" ||
      (call.name == "git/create-blob" && equals_ignoring_case(call.args["encoding"].text(), "base64"));
  if (!is_encoded) return;
  try {
    const std::string bytes = decode_content(call.args["content"].text());
    if (const std::string clean = request.scrub(bytes); clean != bytes)
      call.args = call.args.with("content", to_base64(clean));
  } catch (const Refusal&) {  // NOLINT(bugprone-empty-catch): the handler refuses it, once it has checked the caller
  }
}

std::string id_key_in(std::string_view marked) { return id_key(parse_decimal(marked.substr(1)).value_or(0)); }

Value with_repository(const World& world, const Value& args) {
  const std::string_view owner = args["owner"].text();
  const std::string_view name = args["repo"].text();
  const Value repository = owner == by_id ? repository_by_id(world, parse_decimal(name).value_or(0))
                                          : repository_named(world, fmt::format("{}/{}", owner, name));
  if (repository.is_null() || (repository["owner"] == owner && repository["name"] == name)) return args;
  return args.with("owner", repository["owner"]).with("repo", repository["name"]);
}

Value with_organization(const World& world, const Value& args) {
  const std::string_view login = args["org"].text();
  const std::string_view slug = args["team_slug"].text();
  Value organization = login.starts_with(by_id) ? find_by(world, organizations(), "id", id_key_in(login))
                                                : find_organization(world, login);
  const Value team = slug.starts_with(by_id) ? find_by(world, teams(), "id", id_key_in(slug))
                                             : find_team(world, organization["login"].text(), slug);
  if (login == by_id) organization = find_organization(world, team["org"].text());
  if (organization.is_null()) return args;
  const Value named = args.with("org", organization["login"]);
  return team["org"] == organization["login"] ? named.with("team_slug", team["slug"]) : named;
}

}  // namespace

std::vector<std::string> credentials(const WireRequest& request) {
  for (const char* scheme : {"Bearer", "token"}) {
    const std::string_view token = rest::authorization(request, scheme);
    if (!token.empty()) return {std::string(token)};
  }
  if (const auto login = rest::basic_login(request)) {
    return {login->password.empty() || login->password == "x-oauth-basic" ? login->user : login->password};
  }
  const std::string_view other = trim(find_header(*request.headers, "Authorization"));
  if (other.empty()) return {};
  return {fmt::format("unknown scheme: {}", other)};
}

rest::Api empty_api() {
  return {.vendor_routes = vendor_routes(),
          .path_input = path_input,
          .rewrite = rewrite,
          .inspect = inspect,
          .headers = {"accept", "if-none-match"}};
}

void revise(const WireRequest& request, Call& call) {
  // The server knows no JSON web tokens. `admit` checks this one against the world's key before anything runs.
  if (const std::string_view jwt = rest::authorization(request, "Bearer"); !call.actor && jwt.starts_with("eyJ")) {
    call.actor = Actor{.handle = std::string(agent_handle), .graded = true, .scopes = Value::list({app_scope})};
    call.notes = call.notes.with(credential_note, utf8::repair(jwt));
  }
  if (call.operation != nullptr && request.path.ends_with('/') && !takes_final_slash(call.operation->route)) {
    call.rejection = Refusal(Reason::unknown_operation, "GitHub's paths have no final slash");
  }
  scrub_content(request, call);
  if (request.path == "/graphql" || request.path == "/api/graphql") {
    call.name = "graphql";
    call.rejection = unsupported("GitHub's GraphQL API; use the REST API");
  }
}

Value canonical_args(const World& world, const Call& call) {
  Value args = call.args;
  if (args["repo"].is_string()) args = with_repository(world, args);
  if (args["org"].is_string()) args = with_organization(world, args);
  if (const Value user = find_account(world, args["username"].text()); !user.is_null()) {
    args = args.with("username", user["login"]);
  }
  // GitHub takes a page or a size that is no number for the default.
  for (const char* name : {"page", "per_page"}) {
    if (args[name].is_string() && !parse_decimal(args[name].text())) args = args.without(name);
  }
  return args;
}

}  // namespace sandlot::github
