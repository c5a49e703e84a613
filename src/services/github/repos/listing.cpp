#include <algorithm>
#include <functional>

#include "base/text.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/arguments.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/paging.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"
#include "services/github/people/people.hpp"
#include "services/github/repos/repos.hpp"

namespace sandlot::github {
namespace {

using namespace rest::input;

/// Those that the caller can see, sorted as asked.
Reply list_where(const Context& context, std::string_view default_sort,
                 const std::function<bool(const Value&)>& wanted) {
  const std::string_view sort = text_or(context.args["sort"], default_sort);
  const bool is_by_name = sort == "full_name";
  const World& world = context.tx.world();
  const auto is_listed_here = [&](const Value& each) { return wanted(each) && role_of(context, each) > Role::none; };
  auto all = read_page(is_by_name ? world.index(repositories(), "name") : world.records(repositories()),
                       {.wanted = is_listed_here})
                 .records;
  const std::string field = std::string(sort) + "_at";
  if (!is_by_name) std::ranges::stable_sort(all, {}, [&](const Value& each) { return each[field].text(); });
  if (text_or(context.args["direction"], is_by_name ? "asc" : "desc") == "desc") std::ranges::reverse(all);
  return paged(context, all, [&](const Value& each) { return show_repository_to(context, each); });
}

bool has_visibility(const Value& repository, std::string_view asked) {
  return !is_listed(asked, "public private") || repository["visibility"] == asked;
}

Reply list_for_organization(Context& context) {
  const Value organization = named_organization(context);
  const std::string_view type = context.args["type"].text();
  return list_where(context, "created", [&](const Value& each) {
    if (each["owner"] != organization["login"] || !has_visibility(each, type)) return false;
    if (type == "member") return granted_role(context.tx.world(), each, login_of(context)) > Role::none;
    return !is_listed(type, "forks sources") || each["fork"] == (type == "forks");
  });
}

Reply list_for_user(Context& context) {
  const Value account = find_account(context.tx.world(), context.args["username"].text());
  if (account.is_null()) throw not_found();
  const std::string_view type = text_or(context.args["type"], "owner");
  return list_where(context, "full_name", [&](const Value& each) {
    if (each["private"].is_true()) return false;
    if (each["owner"] == account["login"]) return type != "member";
    return type != "owner" && granted_role(context.tx.world(), each, account["login"].text()) > Role::none;
  });
}

bool is_affiliated(const World& world, const Value& repository, std::string_view login, const Value& ways) {
  if (granted_role(world, repository, login) == Role::none) return false;
  if (ways.is_null()) return true;
  if (repository["owner"] == login) return ways.contains("owner");
  const Value direct = world.find(collaborators(), key_in(repository["id"].integer(), to_lower(login)));
  return (ways.contains("collaborator") && direct["state"] == "active") ||
         (ways.contains("organization_member") && is_member(world, repository["owner"].text(), login));
}

Reply list_own(Context& context) {
  const Value& args = context.args;
  if (!args["type"].is_null() && !(args["visibility"].is_null() && args["affiliation"].is_null())) {
    throw refusal(422, "If you specify visibility or affiliation, you cannot specify type.");
  }
  const std::string login = login_of(context);
  const std::string_view type = text_or(args["type"], args["visibility"].text());
  const auto since = time_in(context, "since");
  const auto before = time_in(context, "before");
  return list_where(context, "full_name", [&](const Value& each) {
    const auto updated = parse_time(each["updated_at"].text());
    if ((since && updated <= since) || (before && updated >= before)) return false;
    if (is_listed(type, "owner member") && (each["owner"] == login) != (type == "owner")) return false;
    return has_visibility(each, type) && is_affiliated(context.tx.world(), each, login, args["affiliation"]);
  });
}

std::vector<rest::Input> with_order(std::vector<rest::Input> others) {
  others.push_back(text("sort").one_of("created updated pushed full_name"));
  others.push_back(text("direction").one_of("asc desc"));
  return with_paging(std::move(others));
}

}  // namespace

std::vector<rest::Endpoint> repository_listing_endpoints() {
  return {
      {.name = "repos/list-for-org",
       .route = "GET /orgs/{org}/repos",
       .summary = "Lists those of an organisation's repositories that the caller can see.",
       .query = with_order({text("type").one_of("all public private forks sources member")}),
       .is_public = true,
       .handle = list_for_organization},
      {.name = "repos/list-for-user",
       .route = "GET /users/{username}/repos",
       .summary = "Lists a user's public repositories.",
       .query = with_order({text("type").one_of("all owner member")}),
       .is_public = true,
       .handle = list_for_user},
      {.name = "repos/list-for-authenticated-user",
       .route = "GET /user/repos",
       .summary = "Lists the repositories in which the caller has a role.",
       .query = with_order({text("visibility").one_of("all public private"),
                            texts("affiliation").one_of("owner collaborator organization_member"),
                            text("type").one_of("all owner public private member"), text("since"), text("before")}),
       .handle = list_own},
  };
}

}  // namespace sandlot::github
