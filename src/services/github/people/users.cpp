#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/lifecycle.hpp"
#include "services/github/core/paging.hpp"
#include "services/github/core/records.hpp"
#include "services/github/gists/gists.hpp"
#include "services/github/people/people.hpp"

namespace sandlot::github {
namespace {

using namespace rest::input;

Value show_profile(const World& world, const Value& account, bool is_own) {
  const std::string_view login = account["login"].text();
  const auto owned = repositories_of(world, login);
  const auto hidden = std::ranges::count_if(owned, [](const Value& each) { return each["private"].is_true(); });
  std::vector<Member> members;
  for (const char* name :
       {"name", "company", "location", "email", "hireable", "bio", "twitter_username", "created_at", "updated_at"}) {
    members.push_back({name, account[name]});
  }
  members.insert(members.end(), {{"blog", account["blog"].text()},
                                 {"public_repos", std::ssize(owned) - hidden},
                                 {"public_gists", count_gists(world, login, true)},
                                 {"followers", 0},
                                 {"following", 0}});
  if (is_own) {
    members.insert(members.end(), {{"user_view_type", "private"},
                                   {"private_gists", count_gists(world, login, false)},
                                   {"total_private_repos", hidden},
                                   {"owned_private_repos", hidden},
                                   {"disk_usage", 0},
                                   {"collaborators", 0},
                                   {"two_factor_authentication", true}});
  }
  return show_user(world, login).with(Value::object(std::move(members)));
}

Value own_user(const Context& context) { return find_user(context.tx.world(), login_of(context)); }

Reply get_authenticated(Context& context) { return show_profile(context.tx.world(), own_user(context), true); }

Reply update_authenticated(Context& context) {
  Value user = own_user(context);
  if (utf8::length(context.args["bio"].text()) > 160) {
    throw validation_failed("User", "profile_bio", "custom", "profile_bio is too long (maximum is 160 characters)");
  }
  if (context.args["email"].is_string() && !equals_ignoring_case(context.args["email"].text(), user["email"].text())) {
    throw validation_failed("User", "profile_email", "custom",
                            "profile_email must be one of the user's verified email addresses");
  }
  for (const char* name : {"name", "blog", "twitter_username", "company", "location", "hireable", "bio"}) {
    if (const Value* given = context.args.find(name)) user = user.with(name, *given);
  }
  user = save_account(context.tx, user.with("updated_at", timestamp(context.tx.now())));
  return show_profile(context.tx.world(), user, true);
}

Reply get_by_username(Context& context) {
  const Value account = find_account(context.tx.world(), context.args["username"].text());
  if (account.is_null()) throw not_found();
  return show_profile(context.tx.world(), account, false);
}

Reply get_by_id(Context& context) {
  const Value user = find_by(context.tx.world(), users(), "id", id_key(context.args["account_id"].integer()));
  if (user.is_null()) throw not_found();
  return show_profile(context.tx.world(), user, false);
}

Reply list_users(Context& context) {
  const World& world = context.tx.world();
  const std::int64_t since = std::clamp<std::int64_t>(context.args["since"].integer(), 0, 99'999'999'999);
  const Page page =
      read_page(world.index(users(), "id"), {.keys = {id_key(since + 1)}, .limit = window_of(context).size});
  std::vector<Value> shown;
  shown.reserve(page.records.size());
  for (const Value& user : page.records) shown.push_back(show_user(world, user["login"].text()));
  Reply reply(Value::list(std::move(shown)));
  if (!page.next_key.empty()) {
    const std::string next = rest::own_url("github", context, Value::object({{"since", page.records.back()["id"]}}));
    reply.headers.emplace_back("Link", fmt::format("<{}>; rel=\"next\"", next));
  }
  return reply;
}

Reply list_emails(Context& context) {
  const std::vector<Value> addresses{own_user(context)["email"]};
  return paged(context, addresses, [](const Value& email) {
    return Value::object({{"email", email}, {"primary", true}, {"verified", true}, {"visibility", "public"}});
  });
}

}  // namespace

Value named_user(const Context& context) {
  Value user = find_user(context.tx.world(), context.args["username"].text());
  if (user.is_null()) throw not_found();
  return user;
}

std::vector<Value> repositories_of(const World& world, std::string_view owner) {
  return records_under(world.index(repositories(), "name"), to_lower(owner) + "/");
}

std::vector<rest::Endpoint> user_endpoints() {
  return {
      {.name = "users/get-authenticated",
       .route = "GET /user",
       .summary = "Gets the user whose token this is.",
       .handle = get_authenticated},
      {.name = "users/update-authenticated",
       .route = "PATCH /user",
       .summary = "Edits the caller's public profile.",
       .body = {text("name"), text("email"), text("blog"), text("twitter_username").nullable(), text("company"),
                text("location"), flag("hireable"), text("bio")},
       .scopes = {"profile:write"},
       .handle = update_authenticated},
      {.name = "users/get-by-username",
       .route = "GET /users/{username}",
       .summary = "Gets a user's public profile.",
       .is_public = true,
       .handle = get_by_username},
      {.name = "users/get-by-id",
       .route = "GET /user/{account_id}",
       .summary = "Gets a user's public profile by id.",
       .is_public = true,
       .handle = get_by_id},
      {.name = "users/list",
       .route = "GET /users",
       .summary = "Lists users in the order in which they signed up.",
       .query = {integer("since"), integer("per_page")},
       .is_public = true,
       .handle = list_users},
      {.name = "users/list-emails-for-authenticated-user",
       .route = "GET /user/emails",
       .summary = "Lists the caller's email addresses.",
       .query = with_paging(),
       .scopes = {"emails:read"},
       .handle = list_emails},
  };
}

}  // namespace sandlot::github
