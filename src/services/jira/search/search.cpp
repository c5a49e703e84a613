#include "services/jira/search/search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <iterator>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/objects.hpp"
#include "services/common/paging.hpp"
#include "services/common/text_search.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/issues/render.hpp"
#include "services/jira/records.hpp"
#include "services/jira/search/index.hpp"
#include "services/jira/site.hpp"
#include "value/json.hpp"

namespace sandlot::jira {
namespace {

constexpr std::int64_t default_page = 50;
constexpr std::int64_t largest_page = 5000;
/// Of issues with more than their ids and keys.
constexpr std::int64_t largest_full_page = 100;
constexpr std::size_t most_reconciled = 50;
constexpr std::size_t most_properties = 5;
constexpr std::size_t most_queries = 100;
constexpr std::size_t most_suggestions = 20;
constexpr std::size_t longest_summary = 255;
constexpr auto token_life = std::chrono::days(7);

jql::Query bounded_query(const Value& text) {
  jql::Query query = parse_jql(text.text());
  if (!query.where) {
    throw problem(400, "Unbounded JQL queries are not allowed here. Please add a search restriction to your query.");
  }
  return query;
}

/// A token serves only for the query that it came from.
std::string token_kind(const Context& context) {
  return fmt::format("search{:x}", stable_hash(trim(context.args["jql"].text())));
}

Value position_in_token(const Context& context) {
  const std::string_view token = context.args["nextPageToken"].text();
  if (token.empty()) return {};
  const auto content = parse_json(decode_cursor(token_kind(context), token).value_or(""));
  if (!content || (*content)["expires"].integer() <= unix_micros(context.tx.now())) {
    throw problem(400, "The provided next page token is invalid or expired.");
  }
  return (*content)["next"];
}

Value token_for(const Context& context, const Value& next) {
  if (next.is_null()) return {};
  const Value content = Value::object({{"next", next}, {"expires", unix_micros(context.tx.now() + token_life)}});
  return encode_cursor(token_kind(context), to_json(content));
}

Value reconciled_ids(const Value& sent) {
  if (sent.size() > most_reconciled) throw problem(400, "The reconcileIssues parameter accepts at most 50 issue ids.");
  return show_all(sent.items(), [](const Value& id) {
    if (id_key(id).empty()) throw problem(400, "The reconcileIssues parameter takes issue ids, which are numbers.");
    return id_number(id);
  });
}

Reply search(Context& context) {
  const Value& args = context.args;
  const Viewer viewer = viewer_of(context);
  const jql::Query query = bounded_query(args["jql"]);
  const std::int64_t size = args["maxResults"].is_null() ? default_page : args["maxResults"].integer();
  if (size < 1 || size > largest_page) throw problem(400, "The max results parameter has to be between 1 and 5,000.");
  if (words_of(args["properties"]).size() > most_properties)
    throw problem(400, "At most 5 properties can be requested.");
  if (viewer.user.is_null()) return Value::object({{"issues", Value::list()}, {"isLast", true}});

  const auto fields = words_of(args["fields"]);
  const bool is_bare =
      words_of(args["expand"]).empty() && words_of(args["properties"]).empty() &&
      std::ranges::all_of(fields, [](std::string_view field) { return field == "id" || field == "key"; });
  const bool has_key = std::ranges::find(fields, "key") != fields.end();
  const auto hits = Search(viewer, query, {.lags = true, .reconciled = reconciled_ids(args["reconcileIssues"])})
                        .page(static_cast<std::size_t>(is_bare ? size : std::min(size, largest_full_page)),
                              position_in_token(context));
  const IssueView view(viewer, args["fields"], args["expand"], args["properties"], "");
  const auto show = [&](const Value& issue) {
    return is_bare && !has_key ? Value::object({{"id", issue["id"]}}) : view.show(issue, true);
  };
  return compact({{"issues", show_all(hits.issues, show)},
                  {"names", expands(args["expand"], "names") ? view.names() : Value()},
                  {"schema", expands(args["expand"], "schema") ? view.schema() : Value()},
                  {"nextPageToken", token_for(context, hits.next)},
                  {"isLast", hits.next.is_null()}});
}

Reply count(Context& context) {
  const Viewer viewer = viewer_of(context);
  jql::Query query = bounded_query(context.args["jql"]);
  if (viewer.user.is_null()) return Value::object({{"count", 0}});
  query.order.clear();
  return Value::object({{"count", Search(viewer, query, {.lags = true}).page().issues.size()}});
}

std::span<const Value> queries_in(const Value& list) {
  if (list.size() == 0 || list.size() > most_queries) throw problem(400, "Send between 1 and 100 queries.");
  return list.items();
}

Reply parse_queries(Context& context) {
  const jql::Scope scope(viewer_of(context));
  const Value& validation = context.args["validation"];
  const auto show = [&](const Value& text) {
    const auto query = jql::parse(text.text());
    if (!query) return Value::object({{"query", text}, {"errors", Value::list({query.error()})}});
    jql::Plan plan = validation == "none" ? jql::Plan() : jql::make_plan(scope, *query);
    const bool is_strict = validation != "warn";
    auto& messages = plan.errors;
    messages.insert(messages.end(), plan.unknown_values.begin(), plan.unknown_values.end());
    return compact({{"query", text},
                    {"structure", only_if(!is_strict || messages.empty(), jql::show_structure(*query))},
                    {is_strict ? "errors" : "warnings", only_if(!messages.empty(), Value::list_of(messages))}});
  };
  return Value::object({{"queries", show_all(queries_in(context.args["queries"]), show)}});
}

Reply match(Context& context) {
  const Viewer viewer = viewer_of(context);
  const Value& ids = context.args["issueIds"];
  if (ids.size() > 1000) throw problem(400, "Send at most 1000 issue ids.");
  const auto show = [&](const Value& text) {
    std::vector<Value> matched;
    Value errors = Value::list();
    try {
      const Search search(viewer, parse_jql(text.text()), {});
      std::ranges::copy_if(ids.items(), std::back_inserter(matched),
                           [&](const Value& id) { return search.finds(find_by_id(viewer.world, issues(), id)); });
    } catch (const Refusal& refusal) {
      if (refusal.reason != Reason::vendor) throw;
      errors = Value::list({"Invalid JQL: " + text.string()});
    }
    return Value::object({{"matchedIssues", Value::list(std::move(matched))}, {"errors", errors}});
  };
  return Value::object({{"matches", show_all(queries_in(context.args["jqls"]), show)}});
}

/// The summary as HTML with the words in bold that start as those typed do. Nothing unless each of those is found.
std::optional<std::string> marked_summary(std::string_view summary, std::string_view typed) {
  const auto words = sandlot::words_of(summary);
  std::vector<std::string_view> found;
  for (const std::string_view start : sandlot::words_of(typed)) {
    const auto places = TextPattern(start, TextPattern::Endings::open).find_in(words);
    if (places.empty()) return {};
    found.insert(found.end(), places.begin(), places.end());
  }
  // A summary has no line breaks, so they can stand for the tags while it is escaped.
  const std::string html = replace_all(replace_all(highlight(summary, found, "\r", "\n"), "&", "&amp;"), "<", "&lt;");
  return replace_all(replace_all(replace_all(html, ">", "&gt;"), "\r", "<b>"), "\n", "</b>");
}

/// Jira suggests from the issues that the user has viewed, which Sandlot does not keep, and from `currentJQL`.
Reply pick(Context& context) {
  const Value& args = context.args;
  const Viewer viewer = viewer_of(context);
  const std::string_view typed = utf8::prefix(trim(args["query"].text()), longest_summary);
  const Value current = find_issue(viewer.world, args["currentIssueKey"]);
  std::vector<Value> suggestions;
  for (const Value& issue : Search(viewer, parse_jql(args["currentJQL"].text()), {.lags = true}).page().issues) {
    const bool is_left_out =
        issue["id"] == current["id"] || (args["showSubTaskParent"] == false && issue["id"] == current["parent_id"]) ||
        (args["showSubTasks"] == false && level_of(viewer.world, issue) < 0) ||
        (!args["currentProjectId"].text().empty() && issue["project_id"] != args["currentProjectId"]);
    const bool has_key = issue["key"].text().starts_with(to_upper(typed));
    const auto summary = is_left_out ? std::nullopt : marked_summary(issue["summary"].text(), has_key ? "" : typed);
    if (!summary) continue;
    suggestions.push_back(Value::object(
        {{"id", id_number(issue["id"])},
         {"key", issue["key"]},
         {"keyHtml", issue["key"]},
         {"img", show_issue_type(viewer, named(issue_types(viewer.world), issue["issuetype"]))["iconUrl"]},
         {"summary", *summary},
         {"summaryText", issue["summary"]}}));
    if (suggestions.size() == most_suggestions) break;
  }
  const bool has_search = !args["currentJQL"].is_null();
  const Value section = Value::object({{"label", has_search ? "Current Search" : "History Search"},
                                       {"sub", fmt::format("Showing {} matching issues", suggestions.size())},
                                       {"id", has_search ? "cs" : "hs"},
                                       {"issues", Value::list(suggestions)}});
  return Value::object({{"sections", Value::list({section})}});
}

}  // namespace

void refuse_removed_search(Call& call) {
  if (!call.name.starts_with("searchForIssuesUsingJql")) return;
  call.rejection = problem(
      410, fmt::format("The requested API has been removed. Please migrate to the /rest/api/{}/search/jql API. A full "
                       "migration guideline is available at https://developer.atlassian.com/changelog/#CHANGE-2046",
                       call.notes["version"] == 2 ? 2 : 3));
}

Endpoints search_endpoints() {
  using namespace rest::input;
  const auto inputs = [](std::initializer_list<rest::Input> own) {
    std::vector all{text("jql").about("Must restrict the search: project = ENG ORDER BY created DESC."),
                    integer("maxResults"), texts("fields").about("Only ids are returned without it."),
                    texts("properties"), flag("fieldsByKeys")};
    all.insert(all.end(), own);
    return all;
  };
  return {
      {.name = "searchAndReconsileIssuesUsingJql",
       .route = "GET /rest/api/3/search/jql",
       .summary = "Finds issues with JQL.",
       .query = inputs({text("nextPageToken"), text("expand"), flag("failFast"), texts("reconcileIssues")}),
       .is_public = true,
       .handle = search},
      {.name = "searchAndReconsileIssuesUsingJqlPost",
       .route = "POST /rest/api/3/search/jql",
       .summary = "Finds issues with JQL that is sent in the body.",
       .body = inputs({text("nextPageToken"), text("expand"), list("reconcileIssues")}),
       .is_public = true,
       .only_reads = true,
       .handle = search},
      {.name = "countIssues",
       .route = "POST /rest/api/3/search/approximate-count",
       .summary = "Counts the issues that JQL finds.",
       .body = {text("jql")},
       .is_public = true,
       .only_reads = true,
       .handle = count},
      {.name = "parseJqlQueries",
       .route = "POST /rest/api/3/jql/parse",
       .summary = "Parses and checks JQL.",
       .query = {text("validation").one_of("strict warn none")},
       .body = {texts("queries").required()},
       .only_reads = true,
       .handle = parse_queries},
      {.name = "matchIssues",
       .route = "POST /rest/api/3/jql/match",
       .summary = "Tells which of some issues each query finds.",
       .body = {integers("issueIds").required(), texts("jqls").required()},
       .only_reads = true,
       .handle = match},
      {.name = "getIssuePickerResource",
       .route = "GET /rest/api/3/issue/picker",
       .summary = "Suggests issues whose key or summary starts as a text does.",
       .query = {text("query"), text("currentJQL"), text("currentIssueKey"), text("currentProjectId"),
                 flag("showSubTasks"), flag("showSubTaskParent")},
       .gaps = "Every issue counts as recently viewed.",
       .handle = pick},
  };
}

}  // namespace sandlot::jira
