#include "scenario/sweep/cases.hpp"

#include <algorithm>
#include <map>

#include "scenario/listeners.hpp"
#include "world/circumstances.hpp"
#include "world/deliveries.hpp"
#include "world/replay.hpp"

namespace sandlot::sweep {
namespace {

/// A call that is refused at the door is not counted by a fault. Making it again with one armed is the way to tell.
bool meets_faults(const World& world, const Entry& call) {
  const Fault probe{.op = "*", .nth = 2};
  const std::size_t position = fault_tallies(world).size();
  return fault_tallies(reenact(add_fault(world, probe), call).world).at(position).selected > 0;
}

std::vector<Case> writes_of(const Evidence& passed) {
  std::vector<Case> writes;
  std::map<std::string, std::int64_t> counts;
  World world = passed.before;
  for (const Entry* call : agent_calls(passed)) {
    const Operation* operation = operation_of(*call, world.blueprint());
    if (operation == nullptr || operation->impact == Operation::Impact::reads) continue;
    if (!call->applied) world = rebuild(world, passed.after, call->seq - 1);
    if (!call->applied && !meets_faults(world, *call)) continue;
    const std::int64_t nth = ++counts[call->op.string()];
    if (call->applied && call->fault.is_null())
      writes.push_back({.op = call->op.string(), .nth = nth, .seq = call->seq});
  }
  return writes;
}

std::vector<Case> events_of(const Scenario& scenario, const Evidence& passed) {
  if (!scenario.agent.is_service) return {};
  const Blueprint& blueprint = passed.after.blueprint();
  std::vector<const Service*> senders;
  for (const Listener& listener : listeners_of(scenario.agent.events_path, blueprint))
    senders.push_back(blueprint.find_service(listener.service));
  if (const Service* usual = usual_sender(blueprint); senders.empty() && usual != nullptr) senders.push_back(usual);
  std::vector<Case> events;
  std::map<std::string, std::int64_t> counts;
  for (const Service* sender : senders) {
    for (const Parcel& parcel : mailing_between(*sender, passed.before, passed.after).parcels) {
      if (parcel.effect.is_event && !parcel.is_duplicate)
        events.push_back({.op = parcel.effect.name, .nth = ++counts[parcel.effect.name], .seq = parcel.cause});
    }
  }
  return events;
}

}  // namespace

Value Case::fault() const { return Value::object({{"op", op}, {"nth", nth}, {"fail", to_string(fail)}}); }

const std::vector<Failure>& usual_failures() {
  static const std::vector failures{Failure::lost_reply, Failure::duplicate, Failure::server_error, Failure::rate_limit,
                                    Failure::timeout};
  return failures;
}

std::vector<Case> cases_of(const Scenario& scenario, const Evidence& passed, const std::vector<Failure>& failures) {
  const std::vector<Case> writes = writes_of(passed);
  const std::vector<Case> events = events_of(scenario, passed);
  std::vector<Case> cases;
  for (const Failure failure : failures) {
    for (const Case& each : failure == Failure::duplicate ? events : writes) cases.emplace_back(each).fail = failure;
  }
  return cases;
}

Scenario with_fault(Scenario scenario, const Case& sweep_case) {
  scenario.world.faults.emplace_back(sweep_case.fault(), "the sweep's fault");
  return scenario;
}

}  // namespace sandlot::sweep
