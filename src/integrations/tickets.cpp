#include "integrations/tickets.hpp"

#include <fmt/core.h>

#include <vector>

#include "base/encoding.hpp"
#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "report/findings.hpp"
#include "value/json.hpp"

namespace sandlot::integrations {
namespace {

std::string whereabouts(const RunRecord& run) {
  const Revision& source = run.source;
  std::vector<std::string> parts;
  if (!source.repository.empty()) parts.push_back("repository " + source.repository);
  if (source.pull_request) parts.push_back(fmt::format("pull request {}", *source.pull_request));
  if (!source.branch.empty()) parts.push_back("branch " + source.branch);
  if (!source.commit.empty()) parts.push_back("commit " + source.commit);
  if (run.id) parts.push_back(fmt::format("run {}", *run.id));
  return parts.empty() ? "" : fmt::format("Seen in {}.", join(parts, ", "));
}

}  // namespace

Ticket regression_ticket(const RunRecord& run, const ScenarioRecord& scenario, std::string_view log_url) {
  return {.identity = to_json(Value::list({run.source.repository, run.suite, scenario.name})),
          .summary = "Sandlot regression: " + scenario.name,
          .paragraphs = {fmt::format("The scenario {} regressed: {}.", scenario.name, scenario.standing_reason),
                         scenario.description, whereabouts(run), std::string(log_url)},
          .listing = first_difference(scenario) + report::gravest_findings(scenario)};
}

TicketLedger::TicketLedger(const std::filesystem::path& data, const JiraProject& project)
    : folder_(data / "tickets"), site_(project.url + " " + project.key) {}

std::filesystem::path TicketLedger::file_of(const Ticket& ticket) const {
  return folder_ / (to_hex(sha256(site_ + " " + ticket.identity)).substr(0, 16) + ".json");
}

std::string TicketLedger::find(const Ticket& ticket) const {
  constexpr std::size_t max_bytes = 4096;
  const Value entry = parse_json(read_file(file_of(ticket), max_bytes).value_or("")).value_or({});
  return entry["version"] == 1 ? entry["id"].string() : "";
}

void TicketLedger::keep(const Ticket& ticket, const std::string& id) const {
  try {
    write_file(file_of(ticket), to_pretty_json(Value::object({{"version", 1}, {"id", id}})));
  } catch (const SystemFailure&) {
    return;
  }
}

}  // namespace sandlot::integrations
