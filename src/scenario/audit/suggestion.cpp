#include "scenario/audit/suggestion.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "scenario/phrases.hpp"

namespace sandlot::audit {
namespace {

using generate::cel_field;
using generate::in_cel;

/// Prose is a model's to word, and an id or a time is the seed's.
bool is_steady(const Collection& collection, std::string_view name, const Value& value) {
  const auto is_word = [](const Value& each) {
    return each.is_bool() || (each.is_integer() && !is_distinctive(id_text(each))) ||
           (each.is_string() && each.text().size() <= 60 &&
            each.text().find_first_of(" \n") == std::string_view::npos && !parse_time(each.text()));
  };
  if (std::ranges::count(collection.fields, name, &expr::Field::name) == 0 || ends_in_word(name, "text body"))
    return false;
  // The lists hold just the agent's work, some of which may bear another's name.
  if (name == "author" && value.text() == agent_handle) return false;
  if (names_an_id(name) && is_distinctive(id_text(value))) return false;
  return value.is_list() ? std::ranges::all_of(value.items(), is_word) : is_word(value);
}

std::string equality(std::string_view name, const Value& value) {
  return cel_field("r", name) + " == " + in_cel(value);
}

/// Lists that hold the record, from the plainest on.
void add_lists(std::vector<std::string>& lists, const NetChange& net) {
  const auto& [collection, key, before, after, authorship] = net.change;
  const Value& record = after.is_null() ? before : after;
  const bool is_edit = !before.is_null() && !after.is_null();
  const std::string all = cel_collection(is_edit ? "state" : after.is_null() ? "deleted" : "created", *collection);
  std::vector<std::string> which;
  for (const std::string& field : collection->headline) {
    if (is_steady(*collection, field, record[field])) which.push_back(equality(field, record[field]));
  }
  const auto add = [&](const std::vector<std::string>& conditions) {
    lists.push_back(conditions.empty() ? all : fmt::format("{}.filter(r, {})", all, join(conditions, " && ")));
  };
  if (!is_edit) add(which);
  for (const auto& [name, value] : net.content.members()) {
    const Value& raw = record[name.text()];
    // What an edit set, the task has most likely spelt out.
    const bool is_set = is_edit && raw.is_string() && !ends_in_word(name.text(), "text body");
    if (raw != value || !(is_set || is_steady(*collection, name.text(), raw))) continue;
    std::vector<std::string> conditions = which;
    if (std::ranges::count(which, equality(name.text(), raw)) == 0) conditions.push_back(equality(name.text(), raw));
    add(conditions);
  }
  if (is_edit) lists.push_back(cel_collection("updated", *collection));
}

std::vector<std::string> lists_for(const Mutation& mutation, const Departure& departure) {
  if (mutation.kind == Mutation::Kind::deleted) return {cel_collection("deleted", *mutation.deletion.collection)};
  std::vector<std::string> lists;
  for (const auto* changes : {&departure.missing, &departure.added}) {
    // A new record tells more than the edit that comes with it.
    const auto created = std::ranges::find(*changes, "", &NetChange::label);
    if (!changes->empty()) add_lists(lists, created != changes->end() ? *created : changes->front());
  }
  if (mutation.write != nullptr) {
    const Value& op = mutation.write->op;
    lists.push_back(cel_applied_calls(op));
    const std::string_view name = mutation.target.key.text();
    if (const Value* value = mutation.write->args.find(name))
      lists.push_back(
          cel_applied_calls(op, fmt::format("c.args[?{}].orValue(null) == {}", in_cel(name), in_cel(*value))));
  }
  lists.emplace_back("calls");
  return lists;
}

std::optional<std::int64_t> size_of(const std::string& list, const expr::Scope& scope) {
  const auto expression = expr::Expression::parse(list + ".size()");
  if (!expression) return {};
  const auto size = expr::evaluate(*expression, scope);
  return size ? std::optional(size->integer()) : std::nullopt;
}

}  // namespace

Adviser::Adviser(const Criteria& criteria, const Evidence& passed, const ScopeShapes& shapes)
    : criteria_(criteria), shapes_(shapes), scope_(check_scope(passed, shapes)) {
  for_each_agent_change(passed, [&](const Entry&, const Change& change) {
    if (is_deliberate(change) && std::ranges::count(changed_, change.collection->name) == 0)
      changed_.push_back(change.collection->name);
  });
}

std::string Adviser::suggest(const Mutation& mutation, const Evidence& mutant, const Departure& departure) {
  const bool is_stray =
      mutation.kind == Mutation::Kind::deleted && std::ranges::count(changed_, mutation.deletion.collection->name) == 0;
  if (is_stray && !criteria_.allow_changes) return fmt::format("allow_changes: [{}]", join(changed_, ", "));
  const expr::Scope scope = check_scope(mutant, shapes_);
  for (const std::string& list : lists_for(mutation, departure)) {
    const auto [known, is_new] = sizes_.try_emplace(list);
    if (is_new) known->second = size_of(list, scope_);
    const auto usual = known->second;
    const auto now = usual ? size_of(list, scope) : std::nullopt;
    if (!now || now == usual) continue;
    const std::string check = now > usual ? fmt::format("{}.size() > {}", list, *usual)
                                          : fmt::format("{}.size() >= {}", list, list == "calls" ? 1 : *usual);
    if (list == "calls" && now != 0) break;
    // YAML would take these for a map or a comment.
    const bool is_plain = check.find(": ") == std::string::npos && check.find(" #") == std::string::npos;
    const std::string id = id_text(mutation.target.value);
    const bool has_id =
        names_an_id(mutation.target.key.text()) && is_distinctive(id) && check.find(id) != std::string::npos;
    return fmt::format("{}: {}{}", now > usual ? "never" : "expect", is_plain ? check : generate::in_yaml(check),
                       has_id ? "  # the id may differ with another seed" : "");
  }
  return {};
}

}  // namespace sandlot::audit
