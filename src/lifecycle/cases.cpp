#include "lifecycle/cases.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "history/baseline.hpp"
#include "value/json.hpp"

namespace sandlot::lifecycle {
namespace {

Value commands_value(const Case& each, const Tool& tool) {
  const auto or_null = [](const std::string& command) { return command.empty() ? Value() : Value(command); };
  if (each.kind == Case::Kind::catalog) return Value::object({{"catalog", or_null(tool.catalog)}});
  if (each.kind == Case::Kind::universal_uninstall) return Value::object({{"uninstall_all", each.record.agent}});
  const auto& [install, uninstall, generate, purge] = each.own.front()->commands;
  return Value::object({{"install", or_null(install)}, {"uninstall", or_null(uninstall)}, {"purge", or_null(purge)}});
}

/// All that an installation is held to.
Value demands_of(const Installation& each) {
  std::vector<Value> parts{each.name(), Value::list_of(each.legacy), Value::list_of(each.generated),
                           each.commands.uninstall.empty(), each.commands.purge.empty()};
  for (const Effect& effect : each.effects) parts.push_back(effect.source.value());
  for (const KnownIssue& issue : each.known_issues) parts.push_back(issue.source.value());
  for (const auto& [path, text] : each.user_files) parts.push_back(Value::list({path, text}));
  return Value::list(std::move(parts));
}

/// Commands are how the tool is called, as an agent's is, and so are no part of it.
Fingerprint fingerprint_of(const Case& each, const Specs& specs) {
  const Tool& tool = specs.tool;
  std::vector<Value> spec;
  spec.reserve(each.own.size());
  for (const Installation* installation : each.own) spec.push_back(demands_of(*installation));
  if (each.kind == Case::Kind::catalog) spec = {Value::list_of(specs.targets), tool.source["catalog"].value()};
  const auto hash = [](const std::string& text) { return to_hex(sha256(text).substr(0, 16)); };
  Fingerprint print{.settings = {{"timeout", format_duration(tool.timeout)}}};
  print.parts["spec"] = std::string(hashed_part_prefix) + hash(to_json(Value::list(std::move(spec))));
  print.parts["ignore"] = to_json(Value::list_of(tool.ignore));
  print.parts["setup"] = std::string(hashed_part_prefix) + hash(join(tool.setup, "\n"));
  print.digest = hash(print.parts["spec"] + print.parts["ignore"] + print.parts["setup"]);
  return print;
}

/// The supported ones, without variants: of one target, or of all.
std::vector<const Installation*> plain_installations(const Specs& specs, Scope scope, std::string_view target = {}) {
  std::vector<const Installation*> found;
  for (const Installation& each : specs.installations) {
    if (each.scope == scope && !each.unsupported && each.variant.empty() && (target.empty() || each.target == target))
      found.push_back(&each);
  }
  return found;
}

Scope other_than(Scope scope) { return scope == Scope::user ? Scope::project : Scope::user; }

Case universal_case(const Specs& specs, Scope scope) {
  Case each{Case::Kind::universal_uninstall, scope, plain_installations(specs, scope),
            plain_installations(specs, other_than(scope))};
  each.record.name = "universal uninstall/" + name_of(scope);
  if (const auto command = specs.tool.uninstall_all.find(scope); command != specs.tool.uninstall_all.end())
    each.record.agent = command->second;
  if (each.own.empty()) each.record.skip = "not applicable: no target has this scope";
  if (each.record.agent.empty()) each.record.skip = "not applicable: there is no `uninstall_all` command";
  return each;
}

std::string effect_text(const Effect& effect) {
  std::string text = fmt::format("{:<8}{}", effect_kind_names().at(static_cast<std::size_t>(effect.kind)), effect.path);
  for (const auto& [key, value] : effect.source.value().members()) {
    if (is_listed(key.text(), "payload contains excludes mode kept start end until at match count of to"))
      text += fmt::format(", {} {}", key.text(), to_json(value));
  }
  return text;
}

}  // namespace

std::vector<Case> all_cases(const Specs& specs) {
  std::vector<Case> cases;
  for (const Installation& each : specs.installations) {
    Case& added = cases.emplace_back(Case{Case::Kind::installation,
                                          each.scope,
                                          {&each},
                                          plain_installations(specs, other_than(each.scope), each.target)});
    added.record = {.name = each.name(),
                    .description = each.description,
                    .file = each.source.location().file,
                    .agent = each.commands.install};
    if (each.unsupported) added.record.skip = "not supported: " + *each.unsupported;
  }
  for (const Scope scope : {Scope::user, Scope::project}) cases.push_back(universal_case(specs, scope));
  Case& catalog =
      cases.emplace_back(Case{.kind = Case::Kind::catalog, .record = {.name = "catalog", .agent = specs.tool.catalog}});
  if (specs.tool.catalog.empty()) catalog.record.skip = "not applicable: there is no `catalog` command";
  const auto shared_file = std::filesystem::path(cases.front().record.file).replace_filename(shared_file_name);
  for (Case& each : cases) {
    if (each.record.file.empty()) each.record.file = shared_file.string();
    each.record.tags = {lifecycle_tag};
    each.record.planned_trials = each.record.skip ? 0 : 1;
    each.record.fingerprint = fingerprint_of(each, specs);
  }
  return cases;
}

bool is_selected(const Case& each, const std::vector<std::string>& targets, const std::vector<Scope>& scopes) {
  if (each.kind != Case::Kind::catalog && std::ranges::count(scopes, each.scope) == 0) return false;
  return targets.empty() ||
         (each.kind == Case::Kind::installation && std::ranges::count(targets, each.own.front()->target) > 0);
}

Value plan_value(const Case& each, const Specs& specs) {
  Value plan = Value::object({{"name", each.record.name}});
  if (each.record.skip) return plan.with("skip_reason", *each.record.skip);
  plan = plan.with("commands", commands_value(each, specs.tool));
  if (each.kind == Case::Kind::catalog) return plan.with("targets", Value::list_of(specs.targets));
  std::vector<Value> items;
  if (each.kind == Case::Kind::universal_uninstall) {
    for (const Installation* installation : each.own) items.emplace_back(installation->target);
    return plan.with("targets", Value::list(std::move(items)));
  }
  const Installation& own = *each.own.front();
  for (const Effect& effect : own.effects) items.push_back(effect.source.value());
  return plan.with(Value::object({{"effects", Value::list(std::move(items))},
                                  {"legacy", Value::list_of(own.legacy)},
                                  {"generated", Value::list_of(own.generated)},
                                  {"limitations", Value::list_of(own.limitations)}}));
}

std::string plan_text(const Case& each, const Specs& specs) {
  std::string text = each.record.name + "\n";
  if (each.record.skip) return fmt::format("{}  {}\n", text, printable(*each.record.skip));
  const auto add = [&](std::string_view label, std::string_view line) {
    text += fmt::format("  {:<15}{}\n", label, printable(line));
  };
  const Value plan = plan_value(each, specs);
  for (const auto& [name, command] : plan["commands"].members())
    add(name.text(), command.is_null() ? "not applicable" : "$ " + command.string());
  if (each.kind == Case::Kind::installation) {
    for (const Effect& effect : each.own.front()->effects) add("owns", effect_text(effect));
  }
  for (const char* key : {"targets", "legacy", "generated", "limitations"}) {
    for (const Value& item : plan[key].items()) add(key, item.text());
  }
  return text;
}

}  // namespace sandlot::lifecycle
