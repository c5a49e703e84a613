#include "services/jira/jql/subjects.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/text.hpp"
#include "services/jira/adf/adf.hpp"
#include "services/jira/agile/records.hpp"
#include "services/jira/fields.hpp"
#include "services/jira/issues/issues.hpp"
#include "services/jira/issues/parts.hpp"
#include "services/jira/permissions.hpp"
#include "services/jira/projects/projects.hpp"
#include "services/jira/records.hpp"
#include "services/jira/site.hpp"
#include "services/jira/users.hpp"

namespace sandlot::jira::jql {
namespace {

using Kind = Field::Kind;
using Found = std::optional<Values>;

/// Jira's other fields, in lower case and without spaces.
constexpr std::string_view lacking =
    "lastviewed level category workratio progress hierarchylevel projecttype epicname epicstatus epiccolor flagged "
    "team parentlink development issuelink subtasks parentproject approvals organizations requesttype";

Values spread(const Value& held) {
  if (held.is_list()) return {held.items().begin(), held.items().end()};
  return held.is_null() || held == "" ? Values() : Values{held};
}

Values column(const Values& records, std::string_view member) {
  Values values;
  for (const Value& record : records) values.push_back(record[member]);
  return values;
}

Found unless_none(Values values) { return values.empty() ? Found() : Found(std::move(values)); }

/// `held` of each record whose id, key or name is the word.
Found find_among(std::span<const Value> records, std::string_view word, std::string_view held) {
  Values found;
  for (const Value& record : records) {
    if (text_of(record["id"]) == word || equals_ignoring_case(record["name"].text(), word) ||
        (!word.empty() && equals_ignoring_case(record["key"].text(), word))) {
      found.push_back(record[held]);
    }
  }
  return unless_none(std::move(found));
}

Value same(const Value& held) { return held; }
Value folded(const Value& held) { return to_lower(held.text()); }
Value micros_of(const Value& time) { return unix_micros(parse_time(time.text()).value_or(Time())); }

Subject measured(Domain domain) { return {.domain = domain, .order = same, .is_ranged = true}; }

/// One of a list whose entries an issue holds by `held`, and which sort as they are listed.
Subject listed(const Value& entries, std::string_view held = "name", bool is_highest_first = false) {
  return {.find = [=](std::string_view word) { return find_among(entries.items(), word, held); },
          .order = [=](const Value& value) -> Value {
            const auto all = entries.items();
            const auto place =
                std::ranges::find(all, value, [&](const Value& entry) { return entry[held]; }) - all.begin();
            return is_highest_first ? -place : place;
          },
          .is_ranged = is_highest_first,
          .descends = is_highest_first};
}

/// A record of a project that the viewer can browse, held by id.
Subject of_projects(const Scope& scope, Domain domain, const Collection& collection) {
  return {.domain = domain,
          .find =
              [&](std::string_view word) {
                Values records = all_of(scope.viewer.world, collection);
                std::erase_if(records, [&](const Value& record) { return !can_see(scope.viewer, record); });
                return find_among(records, word, "id");
              },
          .order = [&scope, &collection, domain](const Value& id) -> Value {
            const Value record = find_by_id(scope.viewer.world, collection, id);
            return domain == Domain::component ? folded(record["name"]) : Value(key_in(record["project_id"], id));
          },
          .is_ranged = domain == Domain::version};
}

/// An id or a key comes before any name.
Found find_projects(const Viewer& viewer, std::string_view word) {
  const Value project = find_project(viewer.world, word);
  return can_browse(viewer.user, project) ? Found(Values{project["id"]})
                                          : find_among(visible_projects(viewer), word, "id");
}

Subject of_users(const Scope& scope) {
  const World& world = scope.viewer.world;
  // Jira does not say whether a user exists: one who does not matches nothing.
  return {.domain = Domain::user,
          .find = [&](std::string_view word) -> Found { return accounts_named(world, word); },
          .order = [&](const Value& id) { return folded(find_user(world, id)["displayName"]); }};
}

Subject of_issues(const Scope& scope) {
  return {.domain = Domain::issue,
          .find = [&](std::string_view word) -> Found {
            const Value issue = find_issue(scope.viewer.world, word);
            return can_see(scope.viewer, issue) ? Found(Values{issue["id"]}) : Found();
          },
          .order = [&](const Value& id) -> Value { return key_order(find_by_id(scope.viewer.world, issues(), id)); }};
}

Subject of_resolutions() {
  Subject subject = listed(resolutions());
  subject.find = [](std::string_view word) {
    return equals_ignoring_case(word, "unresolved") ? Found(Values(1))
                                                    : find_among(resolutions().items(), word, "name");
  };
  return subject;
}

Subject of_kind(const Scope& scope, const Field& field) {
  const World& world = scope.viewer.world;
  switch (field.kind) {
    case Kind::text:
    case Kind::rich_text:
      return {.domain = Domain::text, .order = folded};
    case Kind::number:
      return measured(field.is_custom() ? Domain::number : Domain::duration);
    case Kind::date:
      return measured(Domain::day);
    case Kind::datetime:
      return measured(Domain::time);
    case Kind::option:
    case Kind::options:
      return listed(field.definition["options"]);
    case Kind::user:
    case Kind::users:
      return of_users(scope);
    case Kind::project:
      return {.domain = Domain::project,
              .find = std::bind_front(find_projects, std::cref(scope.viewer)),
              .order = [&](const Value& id) { return folded(find_by_id(world, projects(), id)["name"]); }};
    case Kind::issue_type:
      return listed(issue_types(world));
    case Kind::status:
      return listed(statuses(world));
    case Kind::priority:
      return listed(priorities(), "name", true);
    case Kind::resolution:
      return of_resolutions();
    case Kind::components:
      return of_projects(scope, Domain::component, components());
    case Kind::versions:
      return of_projects(scope, Domain::version, versions());
    case Kind::sprints:
      return {.domain = Domain::sprint,
              .find = [&](std::string_view word) { return find_among(visible_sprints(scope.viewer), word, "id"); },
              .order = same};
    case Kind::parent:
      return of_issues(scope);
    default:
      return {.find = [](std::string_view word) { return Found(Values{word}); },
              .order = field.kind == Kind::rank ? same : folded,
              .is_ranged = field.kind == Kind::rank};
  }
}

Values read_field(const World& world, const Field& field, const Value& issue) {
  if (field.kind == Kind::rich_text) return spread(adf::to_plain_text(document_of(issue, field)));
  if (field.kind == Kind::sprints) return spread(sprint_ids_of(world, issue));
  Values values = spread(value_of(issue, field));
  if (field.kind == Kind::datetime) std::ranges::transform(values, values.begin(), micros_of);
  return values;
}

Subject of_field(const Scope& scope, const Field& field) {
  Subject subject = of_kind(scope, field);
  subject.id = field.id.string();
  subject.read = [&scope, field](const Value& issue) { return read_field(scope.viewer.world, field, issue); };
  if (field.kind == Kind::issue_type) subject.domain = Domain::issue_type;
  if (!field.is_custom() && (field.kind == Kind::datetime || field.kind == Kind::date)) subject.descends = true;
  return subject;
}

Values indexed_parts(const Scope& scope, const Collection& collection, const Value& issue) {
  Values parts = visible_parts(scope.viewer, collection, issue);
  if (scope.is_indexed) std::erase_if(parts, [&](const Value& part) { return !scope.is_indexed(part); });
  return parts;
}

Values part_texts(const Scope& scope, const Collection& collection, const Value& issue) {
  Values texts =
      column(indexed_parts(scope, collection, issue), &collection == &comments() ? "body_adf" : "comment_adf");
  for (Value& text : texts) text = adf::to_plain_text(text);
  return texts;
}

/// `text`, or without `with_parts`, `textfields`.
Subject of_all_texts(const Scope& scope, bool with_parts) {
  std::vector<Field> fields = all_fields(scope.viewer.world);
  std::erase_if(fields, [](const Field& field) { return field.kind != Kind::text && field.kind != Kind::rich_text; });
  const auto read = [&scope, fields, with_parts](const Value& issue) {
    Values texts = with_parts ? part_texts(scope, comments(), issue) : Values();
    if (with_parts) std::ranges::move(part_texts(scope, worklogs(), issue), std::back_inserter(texts));
    for (const Field& field : fields) {
      std::ranges::move(read_field(scope.viewer.world, field, issue), std::back_inserter(texts));
    }
    return texts;
  };
  return {.id = "text", .domain = Domain::text, .read = read, .can_be_empty = false};
}

Subject reading(Subject subject, std::function<Values(const Value&)> read) {
  subject.read = std::move(read);
  return subject;
}

/// How each link reads from this end: "blocks", "is blocked by".
Values link_words(const World& world, const Value& issue) {
  Values words;
  for (const Value& link : links_of(world, issue)) {
    const Value type = named(link_types(), link["type"]);
    words.push_back(type[link["inward_id"] == issue["id"] ? "outward" : "inward"]);
  }
  return words;
}

Found find_link_words(std::string_view word) {
  for (const std::string_view end : {"outward", "inward"}) {
    const Value type = entry_with(link_types(), end, word);
    if (!type.is_null()) return Values{type[end]};
  }
  const Value type = entry_with(link_types(), "name", word);
  return type.is_null() ? Found() : Found(Values{type["outward"], type["inward"]});
}

/// The fields that ask about an issue's comments, worklogs, followers and so on.
std::optional<Subject> of_parts(const Scope& scope, std::string_view name) {
  const World& world = scope.viewer.world;
  const Collection& followers = name.starts_with("watch") ? watchers() : votes();
  if (name == "comment" || name == "worklogcomment") {
    const Collection& parts = name == "comment" ? comments() : worklogs();
    return reading({.domain = Domain::text, .can_be_empty = false},
                   [&](const Value& issue) { return part_texts(scope, parts, issue); });
  }
  if (name == "watcher" || name == "voter") {
    return reading(of_users(scope),
                   [&](const Value& issue) { return column(parts_of(world, followers, issue), "account_id"); });
  }
  if (name == "watchers" || name == "votes") {
    return reading({.domain = Domain::number, .order = same, .is_ranged = true, .descends = true},
                   [&](const Value& issue) { return Values{parts_of(world, followers, issue).size()}; });
  }
  if (name == "worklogauthor") {
    return reading(of_users(scope),
                   [&](const Value& issue) { return column(indexed_parts(scope, worklogs(), issue), "author_id"); });
  }
  if (name == "worklogdate") {
    return reading(measured(Domain::day), [&](const Value& issue) {
      Values days = column(indexed_parts(scope, worklogs(), issue), "started");
      for (Value& day : days) day = scope.calendar.day_of(from_unix_micros(micros_of(day).integer()));
      return days;
    });
  }
  if (name == "attachments") {
    return reading({.id = "attachment"}, [&](const Value& issue) { return parts_of(world, attachments(), issue); });
  }
  if (name == "issuelinktype") {
    return reading({.find = find_link_words}, [&](const Value& issue) { return link_words(world, issue); });
  }
  return {};
}

/// The epic that an issue is directly in, or `with_family`, the issue and all above it.
Values ancestors(const World& world, bool with_family, const Value& issue) {
  const Value parent = find_by_id(world, issues(), issue["parent_id"]);
  if (!with_family) return parent.is_null() || level_of(world, parent) < 1 ? Values() : Values{parent["id"]};
  Values ids{issue["id"], parent["id"], parent["parent_id"]};
  std::erase(ids, Value());
  return ids;
}

/// Those that are not an entry of the catalogue of fields. `name` is in lower case.
std::optional<Subject> of_other(const Scope& scope, std::string_view name) {
  if (is_listed(name, "key issuekey issue id workitem workitemkey")) {
    Subject subject = reading(of_issues(scope), [](const Value& issue) { return Values{issue["id"]}; });
    subject.id = "key";
    subject.is_ranged = true;
    return subject;
  }
  if (name == "text" || name == "textfields") return of_all_texts(scope, name == "text");
  if (name == "statuscategory") {
    return reading(listed(status_categories(), "key"),
                   [](const Value& issue) { return Values{issue["status_category"]}; });
  }
  if (name == "epic link" || name == "parentepic") {
    return reading(of_issues(scope), std::bind_front(ancestors, std::cref(scope.viewer.world), name == "parentepic"));
  }
  return of_parts(scope, name);
}

}  // namespace

Scope::Scope(const Viewer& asker) : viewer(asker), calendar{asker.world.now(), asker.user["timeZone"].string()} {}

std::optional<Subject> find_subject(const Scope& scope, std::string_view name) {
  const std::string lower = to_lower(name);
  if (auto subject = of_other(scope, lower)) return subject;
  const std::string_view wanted = lower == "space" ? "project" : lower == "worktype" ? "type" : std::string_view(lower);
  for (const Field& field : all_fields(scope.viewer.world)) {
    const auto is_wanted = [&](std::string_view each) { return equals_ignoring_case(each, wanted); };
    const bool is_named =
        std::ranges::any_of(clause_names(field), is_wanted) || (field.is_custom() && field.id == wanted);
    if (is_named && field.kind != Kind::other) return of_field(scope, field);
  }
  if (is_listed(replace_all(lower, " ", ""), lacking) || lower.find(".property[") != std::string::npos) {
    throw Refusal(Reason::unsupported, fmt::format("Sandlot's JQL has no field '{}'", name));
  }
  return {};
}

Values accounts_named(const World& world, std::string_view word) {
  if (!find_user(world, word).is_null()) return {word};
  Values found = all_of(world, users());
  std::erase_if(found, [&](const Value& user) {
    return !equals_ignoring_case(user["emailAddress"].text(), word) &&
           !equals_ignoring_case(user["displayName"].text(), word);
  });
  return column(found, "accountId");
}

}  // namespace sandlot::jira::jql
