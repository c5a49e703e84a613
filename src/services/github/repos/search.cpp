#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "base/text.hpp"
#include "services/common/text_search.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"
#include "services/github/people/people.hpp"
#include "services/github/repos/repos.hpp"
#include "services/github/search/query.hpp"

/// Searching repositories and accounts.
namespace sandlot::github {
namespace {

using namespace rest::input;
using search::Query;
using search::Term;
using search::Test;

/// The values of a qualifier that speaks of the whole search, in lower case.
std::vector<std::string> settings_of(const Query& query, std::string_view qualifier) {
  std::vector<std::string> values;
  for (const Query& part : query.parts) {
    if (part.term.qualifier != qualifier) continue;
    for (const std::string& value : part.term.alternatives) values.push_back(to_lower(value));
  }
  return values;
}

Test has_words(std::string_view words, std::vector<std::string> fields) {
  return [pattern = TextPattern(words, TextPattern::Endings::open), fields = std::move(fields)](const Value& record) {
    return pattern.empty() || std::ranges::any_of(fields, [&](const std::string& field) {
             return search::is_in(pattern, all_text_of({record[field]}));
           });
  };
}

Test has_value(const char* field, std::string value) {
  return [field, value = std::move(value)](const Value& record) {
    return equals_ignoring_case(record[field].text(), value);
  };
}

Test has_flag(const char* field, bool value) {
  return [=](const Value& record) { return record[field] == value; };
}

Test has_number(const Term& term, std::function<std::int64_t(const Value&)> number_of) {
  return [range = search::number_range(term.value), number_of = std::move(number_of)](const Value& record) {
    return range.contains(number_of(record));
  };
}

Test repository_test(const Context& context, const std::vector<std::string>& places, const Term& term) {
  const std::string& name = term.qualifier;
  const std::string word = to_lower(term.value);
  if (is_listed(name, "in fork")) return [](const Value&) { return true; };
  if (search::is_place(term)) return search::place_test(context, term);
  if (is_listed(name, "created pushed")) return search::time_test(term);
  if (is_listed(name, "is visibility") && is_listed(word, "public private internal"))
    return has_value("visibility", word);
  if (name == "language") return has_value("language", word);
  if (name == "archived") return has_flag("archived", word == "true");
  if (name == "template") return has_flag("is_template", word == "true");
  if (name == "topic") return [word](const Value& each) { return each["topics"].contains(word); };
  if (name == "topics") return has_number(term, [](const Value& each) { return std::ssize(each["topics"].items()); });
  if (is_listed(name, "stars forks")) {
    return has_number(term, [&context, name](const Value& each) {
      return kept_count(context.tx.world(), each["id"].integer(), name);
    });
  }
  if (is_listed(name, "is has size followers license mirror sort props good-first-issues help-wanted-issues")) {
    throw unsupported(fmt::format("`{}` in a search for repositories", term.text));
  }
  return has_words(term.text, places);
}

Reply sorted_results(const Context& context, std::vector<Value> found,
                     const std::function<std::int64_t(const Value&)>& rank, const Show& show) {
  if (!context.args["sort"].is_null()) {
    std::ranges::stable_sort(found, {}, rank);
    if (context.args["order"] != "asc") std::ranges::reverse(found);
  }
  return search::results(context, found, show);
}

Reply search_repositories(Context& context) {
  const World& world = context.tx.world();
  const Query query = search::with_places_joined(search::parse(context.args["q"].text()));
  auto places = settings_of(query, "in");
  if (std::ranges::find(places, "readme") != places.end()) throw unsupported("searching READMEs");
  if (context.args["sort"] == "help-wanted-issues") throw unsupported("sorting by issues that want help");
  if (places.empty()) places = {"full_name", "description", "topics"};
  const Test test = search::compile(query, [&](const Term& term) { return repository_test(context, places, term); });
  const std::string forks = join(settings_of(query, "fork"), " ");
  const auto wanted = [&](const Value& each) {
    return (forks == "true" || each["fork"] == (forks == "only")) && role_of(context, each) > Role::none && test(each);
  };
  const auto rank = [&](const Value& each) {
    if (context.args["sort"] == "updated") return unix_seconds(parse_time(each["updated_at"].text()).value_or(Time()));
    return kept_count(world, each["id"].integer(), context.args["sort"].text());
  };
  return sorted_results(context, read_page(world.records(repositories()), {.wanted = wanted}).records, rank,
                        [&](const Value& each) { return show_repository_to(context, each); });
}

std::int64_t public_repositories(const World& world, const Value& account) {
  return std::ranges::count_if(repositories_of(world, account["login"].text()), has_flag("private", false));
}

Test account_test(const World& world, const std::vector<std::string>& places, const Term& term) {
  const std::string& name = term.qualifier;
  if (name == "in") return [](const Value&) { return true; };
  if (is_listed(name, "user org")) return has_value("login", term.value);
  if (name == "type") return has_value("type", to_lower(term.value) == "org" ? "Organization" : term.value);
  if (name == "fullname") return has_words(term.value, {"name"});
  if (name == "location") return has_words(term.value, {"location"});
  if (name == "created") return search::time_test(term);
  if (name == "repos")
    return has_number(term, [&world](const Value& each) { return public_repositories(world, each); });
  if (name == "followers") return has_number(term, [](const Value&) { return 0; });
  if (is_listed(name, "is language sort")) throw unsupported(fmt::format("`{}` in a search for users", term.text));
  return has_words(term.text, places);
}

Reply search_users(Context& context) {
  const World& world = context.tx.world();
  const Query query = search::with_places_joined(search::parse(context.args["q"].text()));
  auto places = settings_of(query, "in");
  if (places.empty()) places = {"login", "name", "email"};
  const Test test = search::compile(query, [&](const Term& term) { return account_test(world, places, term); });
  const auto wanted = [&](const Value& each) { return each["type"] != "Bot" && test(each); };
  auto found = read_page(world.records(users()), {.wanted = wanted}).records;
  std::ranges::copy(read_page(world.records(organizations()), {.wanted = wanted}).records, std::back_inserter(found));
  const auto rank = [&](const Value& each) {
    return context.args["sort"] == "repositories" ? public_repositories(world, each) : each["id"].integer();
  };
  return sorted_results(context, std::move(found), rank,
                        [&](const Value& each) { return show_user(world, each["login"].text()); });
}

}  // namespace

std::vector<rest::Endpoint> directory_search_endpoints() {
  const rest::Input order = text("order").one_of("desc asc");
  return {
      {.name = "search/repos",
       .route = "GET /search/repositories",
       .summary = "Searches the repositories that the caller can see.",
       .query =
           with_paging({text("q").required(), text("sort").one_of("stars forks help-wanted-issues updated"), order}),
       .gaps = "Without a `sort`, the oldest come first.",
       .is_public = true,
       .handle = search_repositories},
      {.name = "search/users",
       .route = "GET /search/users",
       .summary = "Searches users and organisations.",
       .query = with_paging({text("q").required(), text("sort").one_of("followers repositories joined"), order}),
       .gaps = "Without a `sort`, they come by login.",
       .is_public = true,
       .handle = search_users},
  };
}

}  // namespace sandlot::github
