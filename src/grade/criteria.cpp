#include "grade/criteria.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/spellings.hpp"
#include "base/text.hpp"
#include "grade/pitfalls.hpp"
#include "grade/scope.hpp"
#include "grade/shortcoming.hpp"
#include "world/names.hpp"

namespace sandlot {
namespace {

/// Each is checked together with all those before it.
constexpr std::size_t max_definitions = 1000;

bool is_identifier(const std::string& name) {
  // A keyword such as `true` would parse too, but would check without a variable behind it.
  const auto parsed = expr::Expression::parse(name);
  return parsed &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") ==
             std::string::npos &&
         !expr::check(*parsed, {}).problems.empty();
}

class CriteriaReader {
 public:
  CriteriaReader(const World& world, std::vector<Diagnostic>& warnings)
      : blueprint_(world.blueprint()), names_(world), scope_(check_scope({world, world})), warnings_(warnings) {}

  Criteria read(const Node& scenario) && {
    for (const Node& definition : scenario["let"].members()) read_definition(definition);
    criteria_.definitions = scope_.definitions;
    if (scenario["checks"] || !scenario["grade"]) read_checks(scenario["checks"]);
    if (const Node allowed = scenario["allow_changes"]) {
      if (allowed.value().is_null())
        allowed.fail("`allow_changes` needs a list of collections", "write [] to allow no change at all");
      criteria_.allow_changes.emplace();
      criteria_.allow_changes_location = allowed.location();
      for (const Node& glob : allowed.one_or_more())
        criteria_.allow_changes->push_back(parse_collection_glob(glob, blueprint_));
    }
    criteria_.allow_unsupported = parse_allow_unsupported(scenario["allow_unsupported"], blueprint_);
    criteria_.allow_idle = scenario["allow_idle"].boolean_or(false);
    return std::move(criteria_);
  }

 private:
  void read_definition(const Node& node) {
    if (scope_.definitions.size() == max_definitions)
      node.key().fail(fmt::format("`let` has more than {} names", max_definitions), "put data into one list or map");
    const std::string name = node.key().text();
    if (std::ranges::find(scope_.variables, name, &expr::Variable::name) != scope_.variables.end()) {
      node.key().fail(fmt::format("\"{}\" already has a meaning in checks", name), "choose another name");
    }
    if (!is_identifier(name)) {
      node.key().fail(fmt::format("\"{}\" cannot be a name in an expression", name),
                      "use letters, digits and \"_\", and no keyword");
    }
    const expr::Expression expression = names_.expression(node, scope_, warnings_);
    note_literals(expression);
    scope_.definitions.push_back({name, expression});
  }

  void read_checks(const Node& list) {
    const auto nodes = list.items();
    if (nodes.empty()) list.fail("a scenario needs at least one check", "add `checks`, with an `expect` or a `never`");
    std::vector<Diagnostic> errors;
    for (const Node& node : nodes) {
      try {
        criteria_.checks.push_back(read_check(node));
      } catch (const InvalidInput& invalid) {
        std::ranges::copy(invalid.diagnostics(), std::back_inserter(errors));
      }
    }
    if (!errors.empty()) throw InvalidInput(std::move(errors));
  }

  Check read_check(const Node& node) {
    node.allow_keys({"name", "expect", "never", "judge", "run", "timeout", "known_issue"});
    if (node["timeout"] && !node["run"]) node["timeout"].key().fail("only a `run` check has a `timeout`");
    Check check = node["run"] ? read_command(node) : read_condition(node);
    if (const auto twin = std::ranges::find(criteria_.checks, check.name, &Check::name);
        twin != criteria_.checks.end()) {
      node["name"].fail(fmt::format("the check on line {} has the same name", twin->location.line),
                        "reports tell checks apart by `name`");
    }
    if (const Node issue = node["known_issue"]) check.known_issue = parse_reason(issue);
    return check;
  }

  Check read_command(const Node& node) const {
    const Node command = node["run"];
    for (const char* other : {"expect", "never", "judge"}) {
      if (node[other])
        node[other].key().fail(fmt::format("a check has `run` or `{}`, not both", other),
                               "start the second check with its own \"-\"");
    }
    if (blueprint_.find_service("files") == nullptr)
      command.key().fail("`run` needs a workspace, and this world has none", "add the service `files`");
    if (!command.value().is_string() || trim(command.text()).empty()) command.fail("`run` takes a shell command");
    Check check{.name = node["name"].text_or(trim(command.text())),
                .kind = Check::Kind::run,
                .location = command.location(),
                .question = command.text()};
    if (node["timeout"]) check.timeout = node["timeout"].duration();
    if (check.timeout == Duration::zero()) node["timeout"].fail("`timeout` must be more than zero");
    return check;
  }

  Check read_condition(const Node& node) {
    if (node["expect"] && node["never"]) {
      node["never"].key().fail("a check has `expect` or `never`, not both",
                               "start the second check with its own \"-\"");
    }
    if (node["judge"] && (node["expect"] || node["never"])) {
      node["judge"].key().fail("a check has `judge` or an expression, not both",
                               "start the second check with its own \"-\"");
    }
    const Node source = node["judge"] ? node["judge"] : node["never"] ? node["never"] : node["expect"];
    if (!source) node.fail("a check needs `expect` or `never`", "or `judge`, with a yes-or-no question for a model");
    Check check{.name = node["name"].text_or(trim(source.text())), .location = source.location()};
    if (node["judge"]) {
      if (!source.value().is_string() || trim(source.text()).empty())
        source.fail("`judge` takes a yes-or-no question", "write it so that yes is a pass");
      check.kind = Check::Kind::judge;
      check.question = source.text();
    } else {
      check.kind = node["never"] ? Check::Kind::never : Check::Kind::expect;
      check.expression = names_.condition(source, scope_, warnings_);
      note_literals(*check.expression);
    }
    if (check.kind == Check::Kind::never) {
      for (const expr::Problem& pitfall : pitfalls_of_never(*check.expression, scope_)) {
        warnings_.push_back(locate(source, pitfall));
        warnings_.back().severity = Diagnostic::Severity::warning;
      }
    }
    return check;
  }

  void note_literals(const expr::Expression& expression) {
    std::ranges::copy_if(
        expr::check(expression, scope_).literals, std::back_inserter(criteria_.literals),
        [](const expr::Literal& literal) { return !literal.text.empty() && literal.vocabulary.empty(); });
  }

  const Blueprint& blueprint_;
  NameChecker names_;
  expr::Scope scope_;
  std::vector<Diagnostic>& warnings_;
  Criteria criteria_;
};

}  // namespace

Criteria parse_criteria(const Node& scenario, const World& world, std::vector<Diagnostic>& warnings) {
  return CriteriaReader(world, warnings).read(scenario);
}

std::string parse_reason(const Node& node) {
  // `known_issue: no` must not excuse a failure.
  const std::string words = to_lower(trim(node.text()));
  const bool is_switch = is_listed(node.key().text(), "known_issue skip");
  const bool says_no = spellings::read_boolean(words) == false || (is_switch && is_listed(words, "none n/a -"));
  if (node.value().is_bool() || words.empty() || says_no) {
    node.fail(fmt::format("`{}` takes a reason", node.key().text()), "say why in a few words, or remove the key");
  }
  return node.text();
}

}  // namespace sandlot
