#include "services/jira/search/index.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/text.hpp"
#include "services/common/paging.hpp"
#include "services/jira/fields.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/records.hpp"

namespace sandlot::jira {
namespace {

constexpr std::string_view lag_setting = "search_lag";

Duration lag_of(const World& world) { return Duration(world.find(settings(), lag_setting).integer()); }

Refusal bad_query(const std::vector<std::string>& messages) {
  Refusal refusal = problem(400, abbreviate(join(messages, " "), 1000));
  refusal.data = Value::object({{"errorMessages", Value::list_of(messages)}});
  return refusal;
}

/// An order of all issues that the store keeps, and the part of it that can match.
struct Walk {
  Records records;
  KeyRange keys;
};

/// `field` is "created", or else the only one to sort by.
std::optional<Walk> walk_by(const World& world, const jql::Plan& plan, std::string_view field) {
  const Value project = plan.project_ids && plan.project_ids->size() == 1 ? plan.project_ids->front() : Value();
  if (field == "created") {
    if (project.is_null()) return Walk{world.records(issues()), {}};
    return Walk{world.index(issues(), "project"), KeyRange::starting_with(key_in(project))};
  }
  if (field == "key") {
    const std::string key = find_by_id(world, projects(), project)["key"].string();
    return Walk{world.index(issues(), "key_order"), KeyRange::starting_with(key.empty() ? "" : key + "/")};
  }
  if (field != rank_field) return {};
  if (project.is_null()) return Walk{world.index(issues(), "rank"), {}};
  return Walk{world.index(issues(), "project_rank"), KeyRange::starting_with(key_in(project))};
}

}  // namespace

const Collection& stale_issues() {
  static const Collection collection{.name = "jira.stale_issues", .hidden = true};
  return collection;
}

void seed_search_lag(Transaction& tx, const Node& lag) {
  if (lag) tx.put(settings(), lag_setting, lag.duration().count());
}

void note_for_index(Transaction& tx, const Value& before, const Value& after) {
  const Duration lag = lag_of(tx.world());
  if (lag == Duration() || after.is_null()) return;
  const std::string key = id_key(after["id"]);
  const Value kept = tx.find(stale_issues(), key);
  std::vector<Value> versions;
  std::ranges::copy_if(kept.items(), std::back_inserter(versions),
                       [&](const Value& each) { return each["until"].integer() > unix_micros(tx.now() - lag); });
  if (!versions.empty() && versions.back()["until"] == unix_micros(tx.now())) return;
  versions.push_back(Value::object({{"until", unix_micros(tx.now())}, {"issue", before}}));
  tx.put(stale_issues(), key, Value::list(std::move(versions)));
}

jql::Query parse_jql(std::string_view text) {
  auto query = jql::parse(text);
  if (!query) throw problem(400, query.error());
  return std::move(*query);
}

Search::Search(const Viewer& viewer, const jql::Query& query, Options options)
    : scope_(viewer), reconciled_(std::move(options.reconciled)), plan_(jql::make_plan(scope_, query)) {
  std::vector<std::string> messages = plan_.errors;
  if (!options.allows_unknown)
    messages.insert(messages.end(), plan_.unknown_values.begin(), plan_.unknown_values.end());
  if (!messages.empty()) throw bad_query(messages);
  if (!options.lags || lag_of(viewer.world) == Duration()) return;
  indexed_until_ = viewer.world.now() - lag_of(viewer.world);
  scope_.is_indexed = [this](const Value& part) {
    return part["created_seq"] == 0 || reconciled_.contains(id_number(part["issue_id"])) ||
           parse_time(part["created"].text()) <= indexed_until_;
  };
}

/// Null if the index does not have it yet.
Value Search::indexed(const Value& issue) const {
  if (indexed_until_ == Time::max() || reconciled_.contains(id_number(issue["id"]))) return issue;
  const Value versions = find_by_id(scope_.viewer.world, stale_issues(), issue["id"]);
  for (const Value& version : versions.items()) {
    if (version["until"].integer() > unix_micros(indexed_until_)) return version["issue"];
  }
  return issue;
}

bool Search::finds(const Value& issue) const {
  const Value seen = indexed(issue);
  return !seen.is_null() && plan_.matches(seen) && can_see(scope_.viewer, issue);
}

bool Search::finds_any_in(const Value& project_id) const {
  if (plan_.project_ids && std::ranges::find(*plan_.project_ids, project_id) == plan_.project_ids->end()) return false;
  const PageQuery query{.keys = KeyRange::starting_with(key_in(project_id)),
                        .limit = 0,
                        .wanted = [this](const Value& issue) { return finds(issue); }};
  return !read_page(scope_.viewer.world.index(issues(), "project"), query).next_key.empty();
}

/// All the issues that may match, each once.
std::vector<Value> Search::candidates() const {
  const World& world = scope_.viewer.world;
  const auto& owners = plan_.ids ? plan_.ids : plan_.parent_ids ? plan_.parent_ids : plan_.project_ids;
  if (!owners) return all_of(world, issues());
  std::vector<Value> ids = *owners;
  std::ranges::sort(ids, {}, &Value::text);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
  std::vector<Value> found;
  for (const Value& id : ids) {
    if (plan_.ids) {
      found.push_back(find_by_id(world, issues(), id));
    } else {
      std::ranges::move(owned_by(world, issues(), plan_.parent_ids ? "parent" : "project", id),
                        std::back_inserter(found));
    }
  }
  return found;
}

Search::Hits Search::sorted_page(const std::vector<Value>& issues, std::size_t limit, const Value& from) const {
  struct Row {
    std::vector<Value> place;  ///< What it sorts by, and last its id
    Value issue;
  };
  // Ties go by id: as a sort by creation does, and otherwise newest first.
  const bool ids_rise = std::ranges::any_of(
      plan_.order, [](const jql::Ordering& by) { return by.subject.id == "created" && !by.descends; });
  const auto precedes = [&](std::span<const Value> left, std::span<const Value> right) {
    for (std::size_t key = 0; key < std::min(left.size(), right.size()); ++key) {
      const int side = jql::compare(left[key], right[key]);
      if (side != 0) return (side > 0) == (key < plan_.order.size() ? plan_.order[key].descends : !ids_rise);
    }
    return false;
  };
  std::vector<Row> rows;
  for (const Value& issue : issues) {
    if (!finds(issue)) continue;
    Row row{.issue = issue};
    for (const jql::Ordering& by : plan_.order) {
      const jql::Values held = by.subject.read(indexed(issue));
      row.place.push_back(held.empty() ? Value() : by.subject.order(held.front()));
    }
    row.place.push_back(id_number(issue["id"]));
    if (!precedes(row.place, from.items())) rows.push_back(std::move(row));
  }
  const auto next = rows.begin() + static_cast<std::ptrdiff_t>(std::min(limit, rows.size()));
  std::ranges::nth_element(rows, next, precedes, &Row::place);
  std::ranges::sort(rows.begin(), next, precedes, &Row::place);
  Hits hits{.next = rows.size() > limit ? Value::list(rows[limit].place) : Value()};
  for (const Row& row : std::span(rows).first(std::min(limit, rows.size()))) hits.issues.push_back(row.issue);
  return hits;
}

Search::Hits Search::page(std::size_t limit, const Value& from) const {
  const bool is_default = plan_.order.empty();
  const auto walk = plan_.ids || plan_.parent_ids || plan_.order.size() > 1
                        ? std::nullopt
                        : walk_by(scope_.viewer.world, plan_, is_default ? "created" : plan_.order.front().subject.id);
  if (!walk) return sorted_page(candidates(), limit, from);
  const bool descends = is_default || plan_.order.front().descends;
  PageQuery query{.keys = walk->keys,
                  .limit = limit,
                  .order = descends ? PageQuery::Order::descending : PageQuery::Order::ascending,
                  .wanted = [this](const Value& issue) { return finds(issue); }};
  if (from.is_string()) (descends ? query.keys.high : query.keys.low) = from.string();
  Page found = read_page(walk->records, query);
  return {std::move(found.records), found.next_key.empty() ? Value() : Value(found.next_key)};
}

}  // namespace sandlot::jira
