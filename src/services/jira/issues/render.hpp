#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "services/jira/fields.hpp"

namespace sandlot::jira {

/// Shows issues as a call's `fields`, `expand` and `properties` ask. Make one for all the issues of a reply.
class IssueView {
 public:
  /// Each of the three is a list, a string with commas, or null. `default_fields` counts if `fields` names none or only
  /// leaves some out: "*all", "*navigable", or "" for none.
  IssueView(Viewer viewer, const Value& fields, Value expand = {}, const Value& properties = {},
            std::string_view default_fields = "*all");

  /// With `names` and `schema` if they are expanded, unless it is one of a list.
  Value show(const Value& issue, bool is_listed = false) const;
  Value names() const;
  Value schema() const;

 private:
  Viewer viewer_;
  std::vector<Field> fields_;
  Value expand_;
  std::vector<std::string> properties_;
};

Value show_value(const Viewer& viewer, const Value& issue, const Field& field);
/// As a parent, a sub-task or the far end of a link.
Value show_issue_briefly(const Viewer& viewer, const Value& issue);
/// `{id, key, self}`.
Value show_issue_reference(const Viewer& viewer, const Value& issue);

}  // namespace sandlot::jira
