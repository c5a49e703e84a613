#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.hpp"
#include "services/github/code/languages.hpp"
#include "services/github/code/store.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/paging.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"
#include "services/github/git/history.hpp"
#include "services/github/git/trees.hpp"
#include "services/github/repos/repos.hpp"
#include "services/github/webhooks/events.hpp"

/// Stars, contributors and languages.
namespace sandlot::github {
namespace {

using namespace rest::input;
using Tally = std::map<std::string, std::int64_t>;

std::vector<Member> largest_first(const Tally& tally) {
  std::vector<Member> members;
  members.reserve(tally.size());
  for (const auto& [name, count] : tally) members.push_back({name, count});
  std::ranges::stable_sort(members, {}, [](const Member& each) { return -each.value.integer(); });
  return members;
}

Reply list_languages(Context& context) {
  const Code code = find_code(context);
  const std::string tree = code.objects.tree_of(resolve_commit(context.tx.world(), code, "HEAD"));
  Tally bytes;
  for (const auto& [path, entry] : git::list_tree(code.objects, tree)) {
    const Language* language = language_of(path);
    if (entry.is_blob() && language != nullptr && language->is_counted)
      bytes[std::string(language->name)] += code.objects.find(entry.id)["size"].integer();
  }
  return Value::object(largest_first(bytes));
}

Reply list_contributors(Context& context) {
  const World& world = context.tx.world();
  const Code code = find_code(context);
  const std::string head = resolve_commit(world, code, "HEAD");
  if (head.empty()) return rest::no_content();
  Tally authored;
  git::walk_log(code.objects, head, {}, [&](const Value& commit) {
    ++authored[login_for(world, commit["author"])];
    return true;
  });
  authored.erase("");
  std::vector<Value> people;
  for (const auto& [login, count] : largest_first(authored))
    people.push_back(show_user(world, login.text()).with("contributions", count));
  return paged(context, people, [](const Value& person) { return person; });
}

std::string star_key(const Context& context, const Value& repository) {
  return key_in(repository["id"].integer(), to_lower(login_of(context)));
}

Reply set_star(Context& context, bool is_starred) {
  Transaction& tx = context.tx;
  const Value repository = find_repo(context);
  const std::string key = star_key(context, repository);
  if (tx.find(stars(), key).is_null() != is_starred) return rest::no_content();
  if (is_starred) {
    tx.put(stars(), key, place_of(repository).with("user", login_of(context)).with("starred_at", timestamp(tx.now())));
  } else {
    tx.erase(stars(), key);
  }
  add_to_count(tx, repository["id"].integer(), "stars", is_starred ? 1 : -1);
  announce(tx, repository, login_of(context), is_starred ? "star.created" : "star.deleted",
           Value::object({{"starred_at", tx.find(stars(), key)["starred_at"]}}));
  return rest::no_content();
}

Reply star(Context& context) { return set_star(context, true); }
Reply unstar(Context& context) { return set_star(context, false); }

Reply check_star(Context& context) {
  if (context.tx.find(stars(), star_key(context, find_repo(context))).is_null()) throw not_found();
  return rest::no_content();
}

Reply list_stargazers(Context& context) {
  const World& world = context.tx.world();
  auto given = records_under(world.records(stars()), key_in(find_repo(context)["id"].integer()));
  std::ranges::sort(given, {}, [](const Value& each) { return each["created_seq"].integer(); });
  const bool with_times = context.notes["headers"]["accept"].text().find(".star") != std::string_view::npos;
  return paged(context, given, [&](const Value& each) {
    const Value user = show_user(world, each["user"].text());
    return with_times ? Value::object({{"starred_at", each["starred_at"]}, {"user", user}}) : user;
  });
}

}  // namespace

const Collection& stars() {
  static const Collection collection = [] {
    auto fields = place_fields();
    fields.insert(fields.end(), {{"user", login_shape()}, {"starred_at", expr::Shape::timestamp()}});
    return Collection{.name = "github.stars", .fields = fields, .headline = {"repo", "user"}};
  }();
  return collection;
}

std::vector<rest::Endpoint> activity_endpoints() {
  return {
      {.name = "repos/list-languages",
       .route = "GET /repos/{owner}/{repo}/languages",
       .summary = "Counts the bytes of each language on the default branch.",
       .scopes = {"metadata:read"},
       .gaps = "Only the commonest languages are known, by their files' endings.",
       .handle = list_languages},
      {.name = "repos/list-contributors",
       .route = "GET /repos/{owner}/{repo}/contributors",
       .summary = "Lists the authors of the default branch, by their number of commits.",
       .query = with_paging({flag("anon").unsupported()}),
       .scopes = {"metadata:read"},
       .handle = list_contributors},
      {.name = "activity/star-repo-for-authenticated-user",
       .route = "PUT /user/starred/{owner}/{repo}",
       .summary = "Stars a repository.",
       .scopes = {"starring:write"},
       .handle = star},
      {.name = "activity/unstar-repo-for-authenticated-user",
       .route = "DELETE /user/starred/{owner}/{repo}",
       .summary = "Takes back a star.",
       .scopes = {"starring:write"},
       .handle = unstar},
      {.name = "activity/check-repo-is-starred-by-authenticated-user",
       .route = "GET /user/starred/{owner}/{repo}",
       .summary = "Answers 204 if the caller has starred a repository, and otherwise 404.",
       .scopes = {"starring:read"},
       .handle = check_star},
      {.name = "activity/list-stargazers-for-repo",
       .route = "GET /repos/{owner}/{repo}/stargazers",
       .summary = "Lists those who have starred a repository.",
       .query = with_paging(),
       .scopes = {"metadata:read"},
       .handle = list_stargazers},
  };
}

}  // namespace sandlot::github
