#include "scenario/python/callbacks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "base/files.hpp"
#include "base/text.hpp"
#include "catalog/records.hpp"
#include "grade/explain.hpp"
#include "grade/outbox.hpp"
#include "scenario/python/session.hpp"
#include "scenario/python/source.hpp"
#include "services/openapi/description.hpp"
#include "value/json.hpp"
#include "world/names.hpp"

namespace sandlot::python {
namespace {

/// Answers a store's questions about one moment.
class Reader {
 public:
  Reader(Evidence evidence, const Criteria& criteria)
      : evidence_(std::move(evidence)), names_(evidence_.after), scope_(check_scope(evidence_)) {
    scope_.definitions = criteria.definitions;
  }

  Value answer(std::string_view question, const Value& body) {
    if (question == "outbox") return outbox_view(evidence_);
    if (question != "eval") throw InvalidInput("a grade cannot change the world");
    const Node source(body["expr"], "expr");
    std::vector<Diagnostic> warnings;
    const auto value = expr::evaluate(names_.expression(source, scope_, warnings), scope_);
    if (!value) throw InvalidInput(locate(source, value.error()));
    if (body["strict"].is_true() && !warnings.empty()) source.fail(warnings.front().message, warnings.front().hint);
    return *value;
  }

 private:
  Evidence evidence_;
  NameChecker names_;
  expr::Scope scope_;
};

Value write_to(World& world, std::string_view question, const Value& body) {
  const Node request(body, std::string(question));
  std::vector<Diagnostic> warnings;
  StepOutcome outcome =
      question == "records" ? add_record(world, request) : run_step(world, parse_step(request, world, warnings));
  world = std::move(outcome.world);
  if (outcome.refusal) throw InvalidInput(*outcome.refusal);
  return outcome.reply;
}

CheckRecord read_check(const Value& check) {
  const std::string_view status = check["status"].text();
  CheckRecord record{.name = check["label"].string(),
                     .kind = check["unsafe"].is_true() ? "never" : "expect",
                     .expression = check["source"].string(),
                     .location = place_of(check),
                     .status = status == "pass"   ? Status::pass
                               : status == "fail" ? Status::fail
                                                  : Status::error};
  if (record.status == Status::pass) return record;
  for (const std::string_view line : split(check["detail"].text(), '\n')) record.detail.emplace_back(line);
  return record;
}

/// Reports and the gate tell checks apart by name.
void number_twins(std::vector<CheckRecord>& records, const Criteria& criteria) {
  std::map<std::string, int> uses;
  for (const Check& check : criteria.checks) ++uses[check.name];
  for (CheckRecord& record : records) {
    if (const int use = ++uses[record.name]; use > 1) record.name += fmt::format(" ({})", use);
  }
}

/// The first described service, or else the first.
const ServiceDefinition& main_service(const WorldDefinition& world) {
  const auto described = std::ranges::find_if(world.services, [](const auto& each) { return !!each.description; });
  return described != world.services.end() ? *described : world.services.front();
}

}  // namespace

Callbacks::Callbacks(const Scenario& scenario, const Venue& venue) : scenario_(scenario), venue_(venue) {}
Callbacks::~Callbacks() = default;

Session& Callbacks::session() {
  if (!session_) {
    session_ = std::make_unique<Session>(scenario_.python->file.parent_path(), venue_.environment,
                                         scenario_.sample.ready.blueprint(), venue_.interrupt);
  }
  return *session_;
}

Value Callbacks::order_for(const char* callback) const {
  const Source& source = *scenario_.python;
  return Value::object(
      {{"order", callback}, {"file", source.file.string()}, {"root", source.root.string()}, {"name", scenario_.name}});
}

BuiltWorld Callbacks::seed(BuiltWorld built) {
  if (!scenario_.python || built.refusal) return built;
  // Even without a `seed_fn` the file is imported now, before the agent has a chance to change it.
  const auto done = session().order("seed_fn", order_for("seed_fn"), [&](std::string_view question, const Value& body) {
    if (question == "records" || question == "inject") return write_to(built.ready, question, body);
    return Reader({built.ready, built.ready}, scenario_.criteria).answer(question, body);
  });
  if (!done) built.refusal = done.error();
  return built;
}

void Callbacks::equip_agent(Variables& environment, const std::filesystem::path& folder) const {
  const auto& words = scenario_.agent.argv;
  if (std::ranges::count(words, command_for("_agent").back()) == 0) return;
  const ServiceDefinition& service = main_service(scenario_.world);
  const std::string name = to_upper(service.service->name);
  const bool has_api_url = !service.description && environment.contains(name + "_API_URL");
  environment["SANDLOT_BASE_URL"] = environment[name + (has_api_url ? "_API_URL" : "_URL")];
  const std::filesystem::path spec = folder / "spec.json";
  write_file(spec, service.description ? to_json(service.description->bundle) : "{}");
  environment["SANDLOT_SPEC"] = spec.string();
  environment.merge(lend_module(folder));
}

std::vector<CheckRecord> Callbacks::score(const Evidence& evidence) {
  if (!scenario_.source["grade"]) return {};
  Reader reader(evidence, scenario_.criteria);
  const auto card = session().order("grade", order_for("grade"), [&](std::string_view question, const Value& body) {
    return reader.answer(question, body);
  });
  if (!card || card->size() == 0) {
    return {{.name = "grade",
             .kind = "expect",
             .expression = "grade(store)",
             .location = scenario_.python->place,
             .status = Status::error,
             .detail = {card ? "grade recorded no check" : InvalidInput(card.error()).what()}}};
  }
  std::vector<CheckRecord> records;
  std::ranges::transform(card->items(), std::back_inserter(records), read_check);
  number_twins(records, scenario_.criteria);
  const auto unmet = std::ranges::find_if(
      records, [](const CheckRecord& record) { return record.status == Status::fail && record.kind == "expect"; });
  if (unmet != records.end() && !explain_refusals(*unmet, evidence)) explain_calls(*unmet, evidence);
  return records;
}

}  // namespace sandlot::python
