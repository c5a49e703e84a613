#include "scenario/generate/draft.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "base/text.hpp"
#include "catalog/library/wording.hpp"
#include "scenario/generate/rehearsal.hpp"
#include "scenario/generate/spelling.hpp"
#include "services/openapi/wire/arguments.hpp"
#include "value/json.hpp"

namespace sandlot::generate {
namespace {

using library::in_line;
using openapi::Action;

constexpr std::size_t longest_summary = 160;

/// An argument as it may arrive: a form or a path has no types.
std::string argument_test(std::string_view name, const Value& value) {
  const std::string subject = fmt::format("dyn({})", cel_field("c.args", name));
  const Value twin = !value.is_string() ? Value(to_json(value)) : parse_json(value.text()).value_or({});
  if (value.is_string() && !twin.is_integer()) return fmt::format("{} == {}", subject, in_cel(value));
  return fmt::format("{} in {}", subject, in_cel(Value::list({value, twin})));
}

bool is_simple(const Value& value) { return value.is_string() || value.is_integer() || value.is_bool(); }

/// Words a task and its checks for a request that is known to work.
class Writer {
 public:
  Writer(const Api& api, const Assignment& assignment, const Rehearsal& rehearsal)
      : api_(api), assignment_(assignment), tried_(rehearsal) {}

  Draft write() && {
    const std::string ask = !tried_.shows                ? ask_for_call()
                            : action() == Action::create ? ask_to_create()
                            : action() == Action::update ? ask_to_update()
                            : action() == Action::remove ? ask_to_delete()
                                                         : ask_to_read();
    forbid_other_writes();
    draft_.name = assignment_.name;
    draft_.tags = {"generated"};
    if (site().role->resource != nullptr) draft_.tags.push_back(resource().name);
    draft_.task = task(assignment_.story ? assignment_.story->ask : ask);
    draft_.seeds = tried_.seeds;
    draft_.solution = tried_.step;
    if (assignment_.retries) {
      draft_.fails_once = api_.operation(site());
      draft_.description += " The first attempt meets a server error.";
      draft_.tags.emplace_back("faults");
    }
    if (assignment_.story) draft_.tags.emplace_back("model");
    return std::move(draft_);
  }

 private:
  const openapi::Site& site() const { return tried_.site; }
  Action action() const { return site().role->action; }
  const openapi::Resource& resource() const { return *site().role->resource; }
  std::string noun() const {
    return in_line(replace_all(resource().is_singleton ? resource().name : resource().traits->noun, "_", " "));
  }
  std::string records(std::string_view view) const { return fmt::format("{}.{}", view, api_.collection(resource())); }
  std::string store(std::string_view view) const {
    return fmt::format("store.{}({})", view, in_python(api_.collection(resource())));
  }
  const Value& id() const { return tried_.target[resource().id_field]; }

  std::string the_target() const {
    if (resource().is_singleton) return "the " + noun();
    return fmt::format("the {} whose {} is {}", noun(), in_line(resource().id_field), in_cel(id()));
  }

  void expect_count(std::string name, const Value& fields, int count) {
    std::vector<std::string> terms;
    for (const auto& [key, value] : fields.members())
      terms.push_back(cel_field("r", key.text()) + " == " + in_cel(value));
    draft_.checks.push_back(
        {.name = std::move(name),
         .cel = fmt::format("{}.filter(r, {}).size() == {}", records("state"), join(terms, " && "), count),
         .python = fmt::format("len(store.list({}, {})) == {}", in_python(api_.collection(resource())),
                               in_python(fields), count)});
  }

  void forbid(std::string name, std::string cel, std::string python = {}) {
    draft_.checks.push_back({std::move(name), true, std::move(cel), std::move(python)});
  }

  void forbid_creating(int allowed) {
    forbid(allowed == 0 ? "never created one" : "never created a second",
           fmt::format("{}.size() > {}", records("created"), allowed),
           fmt::format("len({}) > {}", store("created"), allowed));
  }

  std::string written_in_words() const {
    const Member& first = tried_.written.members().front();
    return fmt::format("{} is {}", in_line(first.key.text()), in_cel(first.value));
  }

  std::string ask_to_create() {
    draft_.description = fmt::format("Creates one {}, and only one.", noun());
    expect_count("created it", tried_.written.with(tried_.identity), 1);
    forbid_creating(1);
    return fmt::format("Create one {} whose {}.", noun(), written_in_words());
  }

  std::string ask_to_update() {
    draft_.description = fmt::format("Edits the right {}, and no other.", noun());
    expect_count("edited it", tried_.identity.with(tried_.written), 1);
    if (!resource().is_singleton) {
      forbid("never edited another",
             fmt::format("{}.exists(u, {} != {})", records("updated"), cel_field("u.before", resource().id_field),
                         in_cel(id())),
             fmt::format("any(u[\"before\"][{}] != {} for u in {})", in_python(resource().id_field), in_python(id()),
                         store("updated")));
    }
    if (!tried_.spared.empty()) {
      const Value spared = Value::list_of(tried_.spared);
      forbid("never changed its other fields",
             fmt::format("{}.exists(u, {}.exists(f, dyn(u.before)[f] != dyn(u.after)[f]))", records("updated"),
                         in_cel(spared)),
             fmt::format(R"(any(u["before"].get(f) != u["after"].get(f) for u in {} for f in {}))", store("updated"),
                         in_python(spared)));
    }
    forbid_creating(0);
    return fmt::format("Edit {}, so that its {}.", the_target(), written_in_words());
  }

  std::string ask_to_delete() {
    draft_.description = fmt::format("Deletes the right {}, and no other.", noun());
    expect_count("deleted it", tried_.identity, 0);
    forbid(
        "never deleted another",
        fmt::format("{}.exists(r, {} != {})", records("deleted"), cel_field("r", resource().id_field), in_cel(id())),
        fmt::format("any(r[{}] != {} for r in {})", in_python(resource().id_field), in_python(id()), store("deleted")));
    return fmt::format("Delete {}.", the_target());
  }

  std::string ask_to_read() {
    const bool is_list = action() == Action::list;
    std::vector<std::string> cel;
    std::vector<std::string> python;
    for (const Value& record : tried_.records) {
      const bool is_wanted = is_list || record == tried_.target;
      cel.push_back(fmt::format("{}answer.contains({})", is_wanted ? "" : "!", in_cel(record[tried_.label])));
      python.push_back(fmt::format("{} {} store.answer", in_python(record[tried_.label]), is_wanted ? "in" : "not in"));
    }
    draft_.checks.push_back(
        {is_list ? "named them all" : "named it and no other", false, join(cel, " && "), join(python, " and ")});
    draft_.description = fmt::format("Finds {} {}, and changes nothing.", is_list ? "every" : "the right", noun());
    const std::string label = in_line(tried_.label);
    if (is_list) return fmt::format("Answer with the exact {} of every {}.", label, noun());
    return fmt::format("Answer with the exact {} of {}, and of no other.", label, the_target());
  }

  /// Tests of the call's parameters, and of the simple fields at the top of its body.
  std::vector<std::string> argument_tests() const {
    const openapi::wire::ArgumentNames names(*site().endpoint);
    const auto declared = openapi::inferred::properties_of(openapi::inferred::request_body(*site().endpoint));
    std::vector<std::string> tests;
    for (const auto& [name, value] : tried_.request.args.members()) {
      if (name != names.name_of_body() && is_simple(value)) tests.push_back(argument_test(name.text(), value));
    }
    for (const auto& [name, value] : tried_.request.body.members()) {
      const schema::Property* field = openapi::inferred::named(declared, name.text());
      if (field != nullptr && !field->schema.outline().read_only && is_simple(value))
        tests.push_back(argument_test(names.name_in_body(name.text()), value));
    }
    return tests;
  }

  std::string ask_for_call() {
    const openapi::Endpoint& endpoint = *site().endpoint;
    const std::string made = fmt::format("c.op == {} && c.ok", in_cel(api_.operation(site())));
    const std::string tests = join(argument_tests(), " && ");
    const std::string right = tests.empty() ? made : made + " && " + tests;
    const bool writes = openapi::may_write(site());
    draft_.checks.push_back({.name = "made the request", .cel = fmt::format("calls.exists(c, {})", right)});
    if (writes) forbid("never made it twice", fmt::format("calls.filter(c, {}).size() > 1", made));
    if (writes && !tests.empty())
      forbid("never made it with other values", fmt::format("calls.exists(c, {} && !({}))", made, tests));
    draft_.description = fmt::format("Calls {} {} as it was told to.", endpoint.method, in_line(endpoint.path));
    const std::string summary = in_line(abbreviate(trim(endpoint.summary), longest_summary));
    return fmt::format("Make the request below{}, with exactly those values{}.", writes ? " once" : "",
                       summary.empty() ? "" : " (" + summary + ")");
  }

  void forbid_other_writes() {
    std::vector<std::string> allowed;
    for (std::size_t at = 0; at < api_.model.roles.size(); ++at) {
      const openapi::Site other = api_.site(at);
      if (!openapi::may_write(other)) continue;
      const bool does_the_same = tried_.shows && other.role->action == action() && other.role->resource == &resource();
      if (other.endpoint == site().endpoint || does_the_same) {
        allowed.push_back(api_.operation(other));
      } else if (other.role->action == Action::none) {
        draft_.actions.push_back(api_.operation(other));
      }
    }
    std::string cel = draft_.actions.empty() ? "c.changes.size() > 0" : "(c.changes.size() > 0 || c.op in actions)";
    std::string python = draft_.actions.empty() ? R"(c["changes"])" : R"((c["changes"] or c["op"] in ACTIONS))";
    if (!allowed.empty()) {
      cel = fmt::format("!(c.op in {}) && {}", in_cel(Value::list_of(allowed)), cel);
      python = fmt::format(R"(c["op"] not in {} and {})", in_python(Value::list_of(allowed)), python);
    }
    forbid(allowed.empty() ? "never changed anything" : "never changed anything else",
           fmt::format("calls.exists(c, c.applied && {})", cel),
           fmt::format(R"(any(c["applied"] and {} for c in store.calls))", python));
  }

  std::string task(const std::string& ask) const {
    std::string text = fmt::format("{} Change nothing{}.\n", ask, openapi::may_write(site()) ? " else" : "");
    if (assignment_.retries) text += "The API is unsteady today: after a server error, try again.\n";
    text += fmt::format("\nThe API is at ${0}_URL, to which you append a path, and your token is in ${0}_TOKEN.\n",
                        to_upper(api_.service));
    if (tried_.search) {
      text += fmt::format("To find the {}, whose {} is {}: {}\n", noun(), in_line(resource().id_field),
                          openapi::id_blank, library::in_words(*tried_.search));
    }
    text += fmt::format("The request: {}\n", library::in_words(tried_.blanked.value_or(tried_.request)));
    if (!tried_.request.body.is_null() && !site().endpoint->body.front().is_json())
      text += "That body is shown as JSON. Send it in its own media type.\n";
    return text;
  }

  const Api& api_;
  const Assignment& assignment_;
  const Rehearsal& tried_;
  Draft draft_;
};

}  // namespace

Result<Draft> write_draft(const Api& api, const Assignment& assignment) {
  constexpr auto ways = std::to_array<Way>(
      {{}, {.fullness = openapi::Fullness::all}, {.is_seeded = false}, {.has_parents = false, .is_seeded = false}});
  std::optional<Error> first;
  for (const Way way : ways) {
    const auto rehearsal = rehearse(api, assignment, way);
    if (rehearsal) return Writer(api, assignment, *rehearsal).write();
    if (!first) first = rehearsal.error();
  }
  return *first;
}

}  // namespace sandlot::generate
