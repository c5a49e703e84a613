#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "grade/record.hpp"
#include "integrations/jira.hpp"

namespace sandlot::integrations {

/// A regression is the same one while it is of the same scenario, suite and repository.
Ticket regression_ticket(const RunRecord& run, const ScenarioRecord& scenario, std::string_view log_url);

/// The id of the ticket that was last filed for each regression, with which a search can be made to see it. It is only
/// an aid: a file that is missing, broken or unwritable is passed over.
class TicketLedger {
 public:
  TicketLedger(const std::filesystem::path& data, const JiraProject& project);

  std::string find(const Ticket& ticket) const;
  void keep(const Ticket& ticket, const std::string& id) const;

 private:
  std::filesystem::path file_of(const Ticket& ticket) const;

  std::filesystem::path folder_;
  std::string site_;
};

}  // namespace sandlot::integrations
