#include <algorithm>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "services/common/text_search.hpp"
#include "services/github/core/credential.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/permissions.hpp"
#include "services/github/core/records.hpp"
#include "services/github/issues/resources.hpp"
#include "services/github/search/issue_qualifiers.hpp"

namespace sandlot::github {
namespace {

using namespace rest::input;
using search::is_in;
using search::Query;
using search::Term;
using search::Test;

constexpr std::string_view sorts =
    "comments reactions reactions-+1 reactions--1 reactions-smile reactions-thinking_face reactions-heart "
    "reactions-tada "
    "interactions created updated";

/// What a query says of the search as a whole.
struct Settings {
  std::vector<std::string> places;  ///< From `in:`; all if there are none
  std::string sort;
  bool is_ascending = false;
  bool names_kind = false;
  std::vector<TextPattern> patterns;

  bool looks_in(std::string_view place) const {
    return places.empty() || std::ranges::find(places, place) != places.end();
  }
};

TextPattern pattern_of(const Term& term) {
  return {term.text, term.is_quoted ? TextPattern::Endings::exact : TextPattern::Endings::inflected};
}

void read_sort(std::string_view word, Settings& settings) {
  settings.is_ascending = word.ends_with("-asc");
  if (settings.is_ascending || word.ends_with("-desc")) word = word.substr(0, word.rfind('-'));
  if (!is_listed(word, sorts)) throw search::invalid_query("The sort qualifier names nothing to sort by.");
  settings.sort = word;
}

void read_settings(const Query& query, Settings& settings) {
  for (const Query& part : query.parts) read_settings(part, settings);
  const Term& term = query.term;
  const std::string word = to_lower(term.value);
  if (term.qualifier == "sort") read_sort(word, settings);
  if (is_listed(term.qualifier, "is type") && is_listed(word, "issue pr pull-request")) settings.names_kind = true;
  if (query.kind == Query::Kind::term && term.qualifier.empty()) settings.patterns.push_back(pattern_of(term));
  if (term.qualifier != "in") return;
  for (const std::string& place : term.alternatives) settings.places.push_back(to_lower(place));
}

bool names_only_places(const Query& query) {
  return query.kind == Query::Kind::term ? search::is_place(query.term)
                                         : std::ranges::all_of(query.parts, names_only_places);
}

/// Takes out the parts that speak only of places, so that the issues of other repositories need not be looked at.
Test take_repository_test(const Context& context, Query& query) {
  Query places;
  std::ranges::copy_if(query.parts, std::back_inserter(places.parts), names_only_places);
  std::erase_if(query.parts, names_only_places);
  return search::compile(places, [&](const Term& term) { return search::place_test(context, term); });
}

Test test_of(const Context& context, const Settings& settings, const Term& term) {
  if (is_listed(term.qualifier, "in sort")) return [](const Value&) { return true; };
  if (Test test = search::issue_qualifier(context, term)) return test;
  return [&world = context.tx.world(), &settings, pattern = pattern_of(term), text = term.text](const Value& issue) {
    const auto has_it = [&](const Value& record) { return is_in(pattern, record["body"].text()); };
    return pattern.empty() || (settings.looks_in("title") && is_in(pattern, issue["title"].text())) ||
           (settings.looks_in("body") && has_it(issue)) ||
           (settings.looks_in("number") && issue["number"].number_text() == text) ||
           (settings.looks_in("comments") && std::ranges::any_of(comments_on(world, issue), has_it));
  };
}

/// The best match is the newest of those with the most words in the title.
void rank(const World& world, const Settings& settings, std::vector<Value>& found) {
  const auto weight = [&](const Value& issue) -> std::int64_t {
    if (is_listed(settings.sort, "created updated"))
      return unix_seconds(parse_time(issue[settings.sort + "_at"].text()).value_or(Time()));
    if (!settings.sort.empty()) return search::count_of(world, issue, settings.sort);
    return std::ranges::count_if(settings.patterns,
                                 [&](const TextPattern& each) { return is_in(each, issue["title"].text()); });
  };
  std::vector<std::pair<std::int64_t, Value>> weighed;
  weighed.reserve(found.size());
  for (const Value& issue : found) weighed.emplace_back(weight(issue), issue);
  std::ranges::sort(weighed, {}, [](const auto& each) {
    return std::tuple(each.first, each.second["created_at"].text(), each.second["id"].integer());
  });
  if (!settings.is_ascending) std::ranges::reverse(weighed);
  std::ranges::transform(weighed, found.begin(), [](const auto& each) { return each.second; });
}

Reply search_issues(Context& context) {
  require_raw_bodies(context);
  const World& world = context.tx.world();
  const Value& args = context.args;
  Query query = search::parse(args["q"].text());
  Settings settings;
  read_settings(query, settings);
  if (args["sort"].is_string())
    std::tie(settings.sort, settings.is_ascending) = std::pair(args["sort"].string(), args["order"] == "asc");
  if (!settings.names_kind && credential_of(world, context.actor) == Credential::user && !is_classic(context.actor)) {
    throw refusal(422, "Query must include 'is:issue' or 'is:pull-request'");
  }
  if (args["advanced_search"] != "true") query = search::with_places_joined(std::move(query));
  const Test is_searched = take_repository_test(context, query);
  const Test test = search::compile(query, [&](const Term& term) { return test_of(context, settings, term); });
  std::vector<Value> found;
  for (const Value& repository : records_under(world.records(repositories()), "")) {
    if (!is_searched(repository) || role_of(context, repository) == Role::none) continue;
    for (const Collection* collection : {&issues(), &pull_requests()}) {
      for (const Value& issue : records_under(world.records(*collection), key_in(repository["id"].integer()))) {
        if (test(issue) && is_listable(context.actor, repository, issue)) found.push_back(issue);
      }
    }
  }
  rank(world, settings, found);
  Reply reply = search::results(context, found,
                                [&](const Value& issue) { return show_issue(world, issue).without("closed_by"); });
  reply.body = reply.body.with("search_type", "lexical");
  return reply;
}

Reply search_labels(Context& context) {
  const World& world = context.tx.world();
  const Value& args = context.args;
  const Value repository = repository_by_id(world, args["repository_id"].integer());
  if (repository.is_null() || role_of(context, repository) == Role::none) throw not_found();
  const Test test = search::compile(search::parse(args["q"].text()), [](const Term& term) -> Test {
    return [pattern = TextPattern(term.text, TextPattern::Endings::open)](const Value& label) {
      return is_in(pattern, label["all_text"].text());
    };
  });
  std::vector<Value> found = records_under(world.index(labels(), "name"), key_in(repository["id"].integer()));
  std::erase_if(found, [&](const Value& label) { return !test(label); });
  if (args["sort"].is_string()) {
    std::ranges::sort(found, {}, [&](const Value& label) {
      return std::pair(args["sort"] == "updated" ? label["updated_at"].text() : "", label["id"].integer());
    });
    if (args["order"] != "asc") std::ranges::reverse(found);
  }
  return search::results(context, found, [&](const Value& label) { return show_label(world, label); });
}

}  // namespace

std::vector<rest::Endpoint> issue_search_endpoints() {
  const rest::Input order = text("order").one_of("desc asc");
  return {
      {.name = "search/issues-and-pull-requests",
       .route = "GET /search/issues",
       .summary = "Searches issues and pull requests.",
       .query =
           with_paging({text("q").required().about("Words and qualifiers: `timeout is:issue is:open label:bug`."),
                        text("sort").one_of(sorts), order, text("advanced_search"), text("search_type").unsupported()}),
       .gaps = "A write is found at once, and the best match is the newest with the most words in its title.",
       .is_public = true,
       .handle = search_issues},
      {.name = "search/labels",
       .route = "GET /search/labels",
       .summary = "Searches a repository's labels by name and description.",
       .query = with_paging(
           {integer("repository_id").required(), text("q").required(), text("sort").one_of("created updated"), order}),
       .is_public = true,
       .handle = search_labels},
  };
}

}  // namespace sandlot::github
