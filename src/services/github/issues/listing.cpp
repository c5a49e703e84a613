#include <algorithm>
#include <functional>
#include <tuple>

#include "base/text.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/paging.hpp"
#include "services/github/core/records.hpp"
#include "services/github/issues/resources.hpp"

namespace sandlot::github {
namespace {

using namespace rest::input;
using Test = std::function<bool(const Value& issue)>;

/// "*" asks for any and "none" for none.
Test by_assignee(const World& world, const std::string& login) {
  if (login == "*" || login == "none")
    return [any = login == "*"](const Value& issue) { return (issue["assignees"].size() > 0) == any; };
  if (find_user(world, login).is_null()) throw validation_failed("Issue", "assignee", "invalid");
  return [login](const Value& issue) { return has_name(issue["assignees"], login); };
}

Test by_milestone(const World& world, const Value& repository, const std::string& number) {
  if (number == "*" || number == "none")
    return [any = number == "*"](const Value& issue) { return issue["milestone_number"].is_null() != any; };
  for (const Value& each : records_under(world.records(milestones()), key_in(repository["id"].integer()))) {
    if (each["number"].number_text() == number)
      return [each](const Value& issue) { return issue["milestone_number"] == each["number"]; };
  }
  throw validation_failed("Issue", "milestone", "invalid");
}

/// Of the parameters that every list has, but for `state`.
std::vector<Test> common_tests(const Context& context) {
  require_raw_bodies(context);
  std::vector<Test> tests;
  for (const std::string_view piece : split(context.args["labels"].text(), ',')) {
    if (trim(piece).empty()) continue;
    tests.emplace_back(
        [name = std::string(trim(piece))](const Value& issue) { return has_name(issue["labels"], name); });
  }
  if (const std::string since = time_argument(context, "since", "Issue"); !since.empty()) {
    tests.emplace_back([since](const Value& issue) { return issue["updated_at"].text() >= since; });
  }
  return tests;
}

std::vector<Test> repository_tests(const Context& context, const Value& repository) {
  const World& world = context.tx.world();
  const Value& args = context.args;
  std::vector<Test> tests = common_tests(context);
  if (!args["assignee"].text().empty()) tests.push_back(by_assignee(world, args["assignee"].string()));
  if (!args["milestone"].text().empty()) tests.push_back(by_milestone(world, repository, args["milestone"].string()));
  if (const std::string login = args["creator"].string(); !login.empty()) {
    tests.emplace_back([login](const Value& issue) { return equals_ignoring_case(issue["user"].text(), login); });
  }
  if (const std::string login = args["mentioned"].string(); !login.empty()) {
    tests.emplace_back([&world, login](const Value& issue) { return is_mentioned(world, issue, login); });
  }
  if (!is_listable(context.actor, repository, Value::object())) {
    tests.emplace_back(
        [&context, repository](const Value& issue) { return is_listable(context.actor, repository, issue); });
  }
  return tests;
}

std::string_view state_of(const Context& context) {
  return context.args["state"].is_null() ? "open" : context.args["state"].text();
}

/// The entries of the roll that have the state which the call asks for, by number.
std::pair<Records, KeyRange> roll_of(const Context& context, const Value& repository) {
  const World& world = context.tx.world();
  const std::int64_t id = repository["id"].integer();
  if (state_of(context) == "all") return {world.records(issue_roll()), KeyRange::starting_with(key_in(id))};
  return {world.index(issue_roll(), "state"), KeyRange::starting_with(state_prefix(id, state_of(context)))};
}

void collect(const Context& context, const Value& repository, const std::vector<Test>& tests,
             std::vector<Value>& found) {
  const auto [roll, keys] = roll_of(context, repository);
  for (const Value& entry : read_page(roll, {.keys = keys}).records) {
    Value issue = issue_of(context.tx.world(), entry);
    if (std::ranges::all_of(tests, [&](const Test& test) { return test(issue); })) found.push_back(std::move(issue));
  }
}

void sort(const Value& args, std::vector<Value>& found) {
  const std::string_view time = args["sort"] == "updated" ? "updated_at" : "created_at";
  const bool by_comments = args["sort"] == "comments";
  std::ranges::sort(found, {}, [&](const Value& issue) {
    return std::tuple(by_comments ? issue["comments"].integer() : 0, issue[time].text(), issue["id"].integer());
  });
  if (args["direction"] != "asc") std::ranges::reverse(found);
}

Reply list_for_repository(Context& context) {
  const World& world = context.tx.world();
  const Value repository = find_repo(context);
  const std::vector<Test> tests = repository_tests(context, repository);
  if (!tests.empty() || (context.args["sort"].is_string() && context.args["sort"] != "created")) {
    std::vector<Value> found;
    collect(context, repository, tests, found);
    sort(context.args, found);
    return paged(context, found, [&](const Value& issue) { return show_issue(world, issue); });
  }
  const std::int64_t open = kept_count(world, repository["id"].integer(), "open_issues");
  const std::int64_t all = kept_count(world, repository["id"].integer(), issue_count) -
                           kept_count(world, repository["id"].integer(), gone_count);
  const std::int64_t total = state_of(context) == "all" ? all : (state_of(context) == "open" ? open : all - open);
  const auto [roll, keys] = roll_of(context, repository);
  const auto order = context.args["direction"] == "asc" ? PageQuery::Order::ascending : PageQuery::Order::descending;
  return paged(context, roll, {.keys = keys, .order = order}, static_cast<std::size_t>(total),
               [&](const Value& entry) { return show_issue(world, issue_of(world, entry)); });
}

/// One is subscribed to what one has taken part in.
Test by_involvement(const World& world, std::string_view filter, const std::string& login) {
  return [&world, filter = std::string(filter.empty() ? "assigned" : filter), login](const Value& issue) {
    const auto counts = [&](std::string_view way) { return filter == way || filter == "subscribed"; };
    const auto is_own = [&](const Value& record) { return record["user"] == login; };
    return filter == "all" || filter == "repos" || (counts("assigned") && has_name(issue["assignees"], login)) ||
           (counts("created") && is_own(issue)) || (counts("mentioned") && is_mentioned(world, issue, login)) ||
           (filter == "subscribed" && std::ranges::any_of(comments_on(world, issue), is_own));
  };
}

/// Across the repositories to which the caller was given access.
Reply list_across(const Context& context, const std::function<bool(const Value& repository)>& is_included) {
  const World& world = context.tx.world();
  const std::string login = login_of(context);
  std::vector<Value> found;
  for (const Value& repository : records_under(world.records(repositories()), "")) {
    if (granted_role(world, repository, login) == Role::none || role_of(context, repository) == Role::none ||
        !is_included(repository))
      continue;
    std::vector<Test> tests = common_tests(context);
    tests.push_back(by_involvement(world, context.args["filter"].text(), login));
    tests.emplace_back([&](const Value& issue) { return is_listable(context.actor, repository, issue); });
    collect(context, repository, tests, found);
  }
  sort(context.args, found);
  return paged(context, found, [&](const Value& issue) {
    return show_issue(world, issue).with("repository", show_repository(world, repository_of(world, issue)));
  });
}

Reply list_all(Context& context) {
  return list_across(context, [](const Value&) { return true; });
}

Reply list_for_user(Context& context) {
  return list_across(context, [&](const Value& repository) {
    return find_organization(context.tx.world(), repository["owner"].text()).is_null();
  });
}

Reply list_for_organization(Context& context) {
  const Value organization = find_organization(context.tx.world(), context.args["org"].text());
  if (organization.is_null()) throw not_found();
  return list_across(context, [&](const Value& repository) { return repository["owner"] == organization["login"]; });
}

std::vector<rest::Input> with_filters(std::vector<rest::Input> own) {
  own.insert(own.end(), {text("state").one_of("open closed all"), text("labels").about("Names, with commas between."),
                         text("sort").one_of("created updated comments"), text("direction").one_of("asc desc"),
                         text("since").about("Only those updated from this time on.")});
  return with_paging(std::move(own));
}

}  // namespace

std::vector<rest::Endpoint> issue_list_endpoints() {
  const rest::Input filter = text("filter").one_of("assigned created mentioned subscribed repos all");
  return {
      {.name = "issues/list-for-repo",
       .route = "GET /repos/{owner}/{repo}/issues",
       .summary = "Lists a repository's issues and pull requests: the open ones, unless `state` says otherwise.",
       .query = with_filters({text("milestone").about("A number, * or none."),
                              text("assignee").about("A login, * or none."), text("creator"), text("mentioned"),
                              text("type").unsupported(), text("issue_field_values").unsupported()}),
       .scopes = reading_either(),
       .handle = list_for_repository},
      {.name = "issues/list",
       .route = "GET /issues",
       .summary = "Lists the caller's issues in all repositories.",
       .query = with_filters({filter, flag("collab").unsupported(), flag("orgs").unsupported(),
                              flag("owned").unsupported(), flag("pulls").unsupported()}),
       .handle = list_all},
      {.name = "issues/list-for-authenticated-user",
       .route = "GET /user/issues",
       .summary = "Lists the caller's issues in the repositories of users.",
       .query = with_filters({filter}),
       .handle = list_for_user},
      {.name = "issues/list-for-org",
       .route = "GET /orgs/{org}/issues",
       .summary = "Lists the caller's issues in an organization's repositories.",
       .query = with_filters({filter, text("type").unsupported()}),
       .handle = list_for_organization},
  };
}

}  // namespace sandlot::github
