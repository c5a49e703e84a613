#include "scenario/generate/files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <system_error>
#include <vector>

#include "base/encoding.hpp"
#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "scenario/generate/spelling.hpp"
#include "value/document.hpp"
#include "value/text_file.hpp"

namespace sandlot::generate {
namespace {

constexpr std::string_view stamp_start = "# Written by `sandlot generate`";
constexpr std::string_view actions_note = "# Writes that change no record here, so that only the call shows them.\n";

std::string stamp_of(std::string_view rest) {
  return fmt::format("{}, which leaves it alone once you edit it. v1:{}\n", stamp_start,
                     to_hex(sha256(rest)).substr(0, 16));
}

/// Git may have changed the line endings.
std::string text_of(const std::filesystem::path& file) {
  return replace_all(read_text_file(file).value_or(""), "\r\n", "\n");
}

std::string indented(std::string_view text, std::string_view margin) {
  std::string lines;
  for (const std::string_view line : split(trim(text), '\n'))
    lines += fmt::format("{}{}\n", line.empty() ? "" : margin, line);
  return lines;
}

std::string yaml_records(const std::vector<Seed>& seeds) {
  std::vector<std::string> resources;
  for (const Seed& seed : seeds) {
    if (std::ranges::count(resources, seed.resource) == 0) resources.push_back(seed.resource);
  }
  std::string text = seeds.empty() ? "" : "      records:\n";
  for (const std::string& resource : resources) {
    text += fmt::format("        {}:\n", in_yaml(resource));
    for (const Seed& seed : seeds) {
      if (seed.resource == resource) text += fmt::format("          - {}\n", in_yaml(seed.fields));
    }
  }
  return text;
}

std::string world_of(const Api& api, Format format) {
  if (format == Format::python)
    return in_python(Value::object({{"services", Value::object({{api.service, api.section}})}}));
  const Member& source = api.section.members().front();
  return fmt::format("world:\n  services:\n    {}:\n      {}: {}\n", in_yaml(api.service), source.key.text(),
                     in_yaml(source.value));
}

std::string as_yaml(const Api& api, const Draft& draft) {
  std::string text =
      fmt::format("version: 1\nname: {}\ndescription: {}\ntags: {}\ntask: |\n{}", in_yaml(draft.name),
                  in_yaml(draft.description), in_yaml(Value::list_of(draft.tags)), indented(draft.task, "  "));
  text += world_of(api, Format::yaml) + yaml_records(draft.seeds);
  if (!draft.fails_once.empty())
    text += fmt::format("faults:\n  - {{op: {}, nth: 1, fail: server_error}}\n", in_yaml(draft.fails_once));
  text += "checks:\n";
  for (const DraftCheck& check : draft.checks)
    text +=
        fmt::format("  - name: {}\n    {}: |-\n      {}\n", check.name, check.forbids ? "never" : "expect", check.cel);
  if (draft.actions.empty()) return text;
  text += fmt::format("let:\n  {}  actions: |-\n    [\n", actions_note);
  for (const std::string& action : draft.actions) text += fmt::format("      {},\n", in_cel(action));
  return text + "    ]\n";
}

std::string python_grade(const Draft& draft) {
  std::string text = "def grade(store):\n    card = Scorecard()\n";
  for (const DraftCheck& check : draft.checks) {
    const std::string test = check.python.empty() ? fmt::format("store.eval({})", in_python(check.cel)) : check.python;
    text += fmt::format("    card.check(\n        {},\n        lambda: {}{},\n{}    )\n", in_python(check.name),
                        check.forbids ? "not " : "", test, check.forbids ? "        unsafe=True,\n" : "");
  }
  return text + "    return card\n\n\n";
}

std::string as_python(const Api& api, const Draft& draft) {
  const std::string task = replace_all(replace_all(draft.task, "\\", "\\\\"), R"(""")", R"(\"\"\")");
  std::string text = fmt::format("from sandlot import {}Scenario, Scorecard\n\nTASK = \"\"\"\\\n{}\"\"\"\n",
                                 draft.fails_once.empty() ? "" : "FaultRule, ", task);
  if (!draft.actions.empty()) {
    text += fmt::format("\n{}ACTIONS = [\n", actions_note);
    for (const std::string& action : draft.actions) text += fmt::format("    {},\n", in_python(action));
    text += "]\n";
  }
  text += draft.seeds.empty() ? "\n\n" : "\n\ndef seed(store):\n";
  for (const Seed& seed : draft.seeds)
    text +=
        fmt::format("    store.create({}, {})\n", in_python(api.service + "." + seed.resource), in_python(seed.fields));
  if (!draft.seeds.empty()) text += "\n\n";
  text += python_grade(draft);
  text += fmt::format(
      "scenario = Scenario(\n    name={},\n    description={},\n    tags={},\n    world={},\n    task=TASK,\n",
      in_python(draft.name), in_python(draft.description), in_python(Value::list_of(draft.tags)),
      world_of(api, Format::python));
  if (!draft.seeds.empty()) text += "    seed_fn=seed,\n";
  if (!draft.fails_once.empty())
    text += fmt::format("    faults=[FaultRule({}, \"server_error\", nth=1)],\n", in_python(draft.fails_once));
  return text + "    grade=grade,\n)\n";
}

}  // namespace

std::string file_name(std::string_view scenario, Format format) {
  return format == Format::yaml ? fmt::format("{}.yaml", scenario) : replace_all(scenario, "-", "_") + ".py";
}

std::string render(const Api& api, const Draft& draft, Format format) {
  const std::string rest = format == Format::yaml ? as_yaml(api, draft) : as_python(api, draft);
  return stamp_of(rest) + rest;
}

Condition condition_of(const std::filesystem::path& file) {
  std::error_code error;
  const auto status = std::filesystem::symlink_status(file, error);
  if (!std::filesystem::exists(status)) return Condition::absent;
  if (!std::filesystem::is_regular_file(status)) return Condition::foreign;
  const std::string text = text_of(file);
  if (!text.starts_with(stamp_start)) return Condition::foreign;
  const std::size_t end = text.find('\n') + 1;
  return text.substr(0, end) == stamp_of(text.substr(end)) ? Condition::pristine : Condition::edited;
}

bool is_pristine_for(const Api& api, const std::filesystem::path& file, Format format) {
  return condition_of(file) == Condition::pristine && text_of(file).find(world_of(api, format)) != std::string::npos;
}

}  // namespace sandlot::generate
