#include "services/jira/hooks.hpp"

#include "services/jira/records.hpp"

namespace sandlot::jira {

void on_write(const Editor&, const Collection&, const Value&, const Value&, const Value&) {}

Value rank_of_new_issue(Transaction&, const Value& id) { return "0|" + id_key(id) + ":"; }

Value sprints_after_edit(const Editor&, const Value&, const Value& sent) {
  if (!sent.is_null()) throw Refusal(Reason::unsupported, "Sandlot does not emulate sprints");
  return Value::list();
}

Value show_sprint_of_issue(const World&, const Value& sprint_id) { return Value::object({{"id", sprint_id}}); }

}  // namespace sandlot::jira
