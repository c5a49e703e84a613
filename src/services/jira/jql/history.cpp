#include "services/jira/jql/history.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "services/jira/records.hpp"

namespace sandlot::jira::jql {
namespace {

/// What a field held from one change to the next.
struct Spell {
  Values held;
  Time since;
  Time until;
  Value author_id;
};

Time created(const Value& record) { return parse_time(record["created"].text()).value_or(Time()); }

/// Oldest first, found by undoing each change from the last.
std::vector<Spell> spells_of(const World& world, const Subject& subject, const Value& issue) {
  const bool by_name = subject.domain == Domain::choice;
  const Value current = find_by_id(world, issues(), issue["id"]);
  std::vector<Spell> spells{{subject.read(current), created(issue), Time::max(), issue["creator_id"]}};
  Values entries = parts_of(world, changelog(), issue);
  std::ranges::reverse(entries);
  for (const Value& entry : entries) {
    Values earlier = spells.back().held;
    for (const Value& item : entry["items"].items()) {
      if (item["fieldId"] != subject.id) continue;
      std::erase(earlier, item[by_name ? "toString" : "to"]);
      if (const Value& from = item[by_name ? "fromString" : "from"]; !from.is_null()) earlier.push_back(from);
    }
    if (earlier == spells.back().held) continue;
    spells.back().since = created(entry);
    spells.back().author_id = entry["author_id"];
    spells.push_back({earlier, created(issue), created(entry), issue["creator_id"]});
  }
  std::ranges::reverse(spells);
  return spells;
}

bool accepts(const HistoryQuestion::Test& test, const Values& values) { return !test || test(values); }

}  // namespace

bool has_history(const Subject& subject) {
  return is_listed(subject.id, "status priority resolution assignee reporter fixVersions");
}

bool was(const World& world, const Subject& subject, const HistoryQuestion& question, const Value& issue) {
  return std::ranges::any_of(spells_of(world, subject, issue), [&](const Spell& spell) {
    return accepts(question.to, spell.held) && accepts(question.by, {spell.author_id}) &&
           spell.since <= question.latest && spell.until >= question.earliest;
  });
}

bool changed(const World& world, const Subject& subject, const HistoryQuestion& question, const Value& issue) {
  const auto spells = spells_of(world, subject, issue);
  return std::ranges::adjacent_find(spells, [&](const Spell& before, const Spell& after) {
           return accepts(question.from, before.held) && accepts(question.to, after.held) &&
                  accepts(question.by, {after.author_id}) && after.since >= question.earliest &&
                  after.since <= question.latest;
         }) != spells.end();
}

}  // namespace sandlot::jira::jql
