#include "cli/policy.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "catalog/policies.hpp"
#include "cli/console.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "cli/spec_source.hpp"
#include "cli/world_client.hpp"
#include "cli/world_requests.hpp"
#include "value/json.hpp"
#include "world/call.hpp"

namespace sandlot::cli {
namespace {

Node read_policy(const Arguments& arguments) { return load_document(arguments.node("POLICY").text()); }

PolicyVerdict review(const Arguments& arguments) {
  const Node policy = read_policy(arguments);
  if (!arguments.has("--world")) return check_policy(policy, nullptr);
  Descriptions descriptions(spec_finder(arguments));
  const WorldDefinition world = load_world(arguments.node("--world"), std::filesystem::path(), descriptions);
  return check_policy(policy, &world);
}

Value verdict_json(const PolicyVerdict& verdict, const std::vector<Diagnostic>& errors, Exit status) {
  std::vector<Value> warnings;
  warnings.reserve(verdict.warnings.size());
  for (std::size_t at = 0; at < verdict.warnings.size(); ++at) {
    warnings.push_back(Value::object({{"code", verdict.codes[at]}}).with(diagnostic_json(verdict.warnings[at])));
  }
  std::vector<Value> error_values;
  std::ranges::transform(errors, std::back_inserter(error_values), diagnostic_json);
  return Value::object({{"version", 1},
                        {"ok", status == Exit::passed},
                        {"valid", errors.empty()},
                        {"policy", verdict.id},
                        {"mandates", verdict.mandates},
                        {"parties", verdict.parties},
                        {"warnings", Value::list(std::move(warnings))},
                        {"errors", Value::list(std::move(error_values))}});
}

void print_verdict(PolicyVerdict verdict, Exit status) {
  for (std::size_t at = 0; at < verdict.warnings.size(); ++at) {
    verdict.warnings[at].message += fmt::format(" [{}]", verdict.codes[at]);
  }
  print_diagnostics(verdict.warnings);
  std::string text = fmt::format("policy {}\n", verdict.id.text());
  for (const auto& [name, id] : verdict.mandates.members())
    text += fmt::format("mandate {} {}\n", name.text(), id.text());
  for (const auto& [name, id] : verdict.parties.members()) text += fmt::format("party {} {}\n", name.text(), id.text());
  print(fmt::format("{}{}: {}\n", text,
                    status == Exit::passed ? output_style().green("Valid") : output_style().red("Denied"),
                    count_of(verdict.warnings.size(), "warning")));
}

int check(const Arguments& arguments) {
  PolicyVerdict verdict;
  try {
    verdict = review(arguments);
  } catch (const InvalidInput& invalid) {
    if (!arguments.has("--json")) throw;
    print(to_pretty_json(verdict_json({}, invalid.diagnostics(), Exit::invalid)));
    return exit_with(Exit::invalid);
  }
  const Exit status = arguments.has("--deny-warnings") && !verdict.warnings.empty() ? Exit::failed : Exit::passed;
  if (arguments.has("--json")) {
    print(to_pretty_json(verdict_json(verdict, {}, status)));
  } else {
    print_verdict(std::move(verdict), status);
  }
  return exit_with(status);
}

/// A world without operators is changed by a script, in the agent's name but not as its doing.
Value first_operator(const ControlClient& client, const Arguments& arguments) {
  if (client.call("GET", world_path(arguments))["services"]["ledger"].is_null()) {
    throw InvalidInput("this world has no `ledger`");
  }
  const Value question = Value::object({{"expr", "state.ledger.operators.map(each, each.handle)"}});
  const Value handles = client.call("POST", world_path(arguments, "/eval"), question)["value"];
  return handles.size() > 0 ? handles.items()[0] : Value(agent_handle);
}

Output set(const Arguments& arguments) {
  const Node policy = read_policy(arguments);
  const ControlClient client(arguments);
  const auto person = arguments.text("--as");
  const Value step = Value::object({{"as", person ? Value(*person) : first_operator(client, arguments)},
                                    {"call", "ledger.setPolicy"},
                                    {"args", Value::object({{"policy", policy.value()}})}});
  try {
    return member_of(client.call("POST", world_path(arguments, "/inject"), step), "policy");
  } catch (const InvalidInput& refusal) {
    // The ledger's own words are "PLACE: MESSAGE".
    const Diagnostic& cause = refusal.diagnostics().front();
    const std::size_t colon = cause.hint.find(": ");
    if (const Node node = find_place(policy, "args.policy", std::string_view(cause.hint).substr(0, colon))) {
      const std::string message = cause.hint.substr(colon + 2);
      (message.starts_with("unknown key") ? node.key() : node).fail(message, "the old policy stays in force");
    }
    throw InvalidInput(cause.message, cause.hint);
  }
}

}  // namespace

Command policy_command() {
  const Option policy{"POLICY", "", "A policy file", true};
  return {.name = "policy",
          .summary = "Check a ledger's spending policy, or put it in force",
          .subcommands = {{.name = "check",
                           .summary = "Check a policy without a server, and warn of what is seldom meant",
                           .options = {policy,
                                       {"--world", "WORLD", "A starter or a world file to hold its names against"},
                                       {"--deny-warnings", "", "Exit with 1 if there is a warning"},
                                       {"--json", "", "Print JSON"},
                                       data_option()},
                           .run = check,
                           .examples = {"sandlot policy check policy.yaml --world world.yaml --deny-warnings"}},
                          subcommand("set", "Put a policy in force in a running world, and print its id",
                                     {{"ID", "", "The world's id or name", true},
                                      policy,
                                      {"--as", "PERSON", "Who does it (default: the first operator)"}},
                                     set, {"sandlot policy set demo policy.yaml"})}};
}

}  // namespace sandlot::cli
