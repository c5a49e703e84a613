#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "integrations/api.hpp"

namespace sandlot::integrations {

struct JiraProject {
  std::string url;
  std::string email;
  std::string token;
  std::string key;
  std::string issue_type;  ///< Empty for Bug, or Task in a project without bugs
  net::OutboundTerms terms;
};

/// All of it is sent as plain text.
struct Ticket {
  std::string identity;  ///< Equal for the same regression
  std::string summary;
  std::vector<std::string> paragraphs;
  std::string listing;  ///< Shown as code, and cut short if need be
};

struct FiledTicket {
  std::string id;
  std::string key;
  bool is_new = false;
};

/// Files tickets in one project. Every member throws ApiFailure rather than risk a duplicate.
class TicketDesk {
 public:
  explicit TicketDesk(JiraProject project);

  /// Comments on the unresolved ticket of this identity, or else opens one. `known_id` is that of the one filed last.
  FiledTicket file(const Ticket& ticket, const std::string& known_id);

 private:
  /// Like `Api::call`, but notices a rejected token.
  Answer call(std::string_view method, std::string_view path, const Value& body = {}) const;
  Value search(const std::string& jql, const std::string& known_id) const;
  std::vector<Value> newest_issues() const;
  std::optional<Value> find_open(const std::string& label, const std::string& known_id);
  Value open(const Ticket& ticket, const std::string& label);
  void comment(const Value& issue, const Ticket& ticket) const;

  JiraProject project_;
  Api api_;
  std::optional<std::vector<Value>> newest_;  ///< Read at the first need, and again after a write in doubt
};

}  // namespace sandlot::integrations
