#include "services/github/core/part.hpp"

#include "base/text.hpp"
#include "services/github/core/records.hpp"
#include "services/github/issues/quotations.hpp"
#include "services/github/issues/resources.hpp"
#include "services/github/parts.hpp"

namespace sandlot::github {
namespace {

void extend(Service& service, Toolset&) {
  const auto reactions = split(reaction_names, ' ');
  service.vocabularies[state_vocabulary] = {"open", "closed"};
  service.vocabularies[reason_vocabulary] = {"completed", "not_planned", "duplicate", "reopened"};
  service.vocabularies[reaction_vocabulary] = {reactions.begin(), reactions.end()};
}

void erase_all(Transaction& tx, const Value& repository) {
  const std::string prefix = key_in(repository["id"].integer());
  for (const Collection* collection : {&issues(), &pull_requests(), &milestones(), &issue_roll(), &timeline()}) {
    erase_under(tx, *collection, prefix);
  }
  erase_under(tx, quotations(), prefix, Authorship::derived);
  for (const Collection* collection : {&comments(), &labels(), &reactions()}) {
    const Records records = tx.world().records(*collection);
    records.for_each([&](const Value& key, const Value& record) {
      if (record["repo_id"] == repository["id"]) tx.erase(*collection, key.text());
    });
  }
}

}  // namespace

Part issue_part() {
  return {.collections = {&issues(), &pull_requests(), &comments(), &labels(), &milestones(), &reactions(),
                          &quotations(), &issue_roll(), &timeline()},
          .families = {issue_endpoints, issue_list_endpoints, comment_endpoints, label_endpoints, milestone_endpoints,
                       assignee_endpoints, reaction_endpoints, timeline_endpoints, relation_endpoints,
                       issue_search_endpoints},
          .extend = extend,
          .repository_keys = {"labels", "milestones", "issues"},
          .seed_repository = seed_issues,
          .on_create = [](Transaction& tx, const Value& repository, std::string_view,
                          bool) { add_default_labels(tx, repository); },
          .on_fork = [](Transaction& tx, const Value& fork, const Value&, bool) { add_default_labels(tx, fork); },
          .on_delete = erase_all};
}

}  // namespace sandlot::github
