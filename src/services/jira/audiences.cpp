#include "services/jira/audiences.hpp"

#include <utility>
#include <vector>

#include "services/jira/agile/records.hpp"
#include "services/jira/permissions.hpp"
#include "services/jira/projects/projects.hpp"
#include "services/jira/records.hpp"
#include "services/jira/search/filters.hpp"

namespace sandlot::jira {
namespace {

void refresh(Transaction& tx, const Collection& collection, const Show& audience_of) {
  for (const Value& record : all_of(tx.world(), collection)) {
    const Value emails = audience_of(record);
    if (emails != record["visible_to"])
      put_record(tx, collection, record.with("visible_to", emails), Authorship::echoed);
  }
}

}  // namespace

Value emails_of_all(const World& world, const std::function<bool(const Value& user)>& passes_test) {
  std::vector<Value> emails;
  world.index(users(), "email").for_each([&](const Value&, const Value& user) {
    if (user["active"].is_true() && passes_test(user)) emails.push_back(user["emailAddress"]);
  });
  return Value::list(std::move(emails));
}

void refresh_audiences(Transaction& tx) {
  const World& world = tx.world();
  refresh(tx, projects(), [&](const Value& project) { return audience(world, project, {}); });
  for (const Collection* collection : {&issues(), &comments(), &worklogs(), &attachments(), &remote_links()}) {
    refresh(tx, *collection, [&](const Value& record) {
      const Value project = find_project(world, record["project"]);
      return record["visibility"].is_null() ? project["visible_to"] : audience(world, project, record["visibility"]);
    });
  }
  refresh(tx, filters(), [&](const Value& filter) { return audience_of_filter(world, filter); });
  refresh_board_audiences(tx);
}

void refresh_board_audiences(Transaction& tx) {
  const World& world = tx.world();
  const auto all_who = [&](bool (*sees)(const Viewer&, const Value&)) {
    return [&world, sees](const Value& record) {
      return emails_of_all(world, [&](const Value& user) { return sees({world, user}, record); });
    };
  };
  refresh(tx, boards(), all_who(sees_board));
  refresh(tx, sprints(), all_who(sees_sprint));
}

}  // namespace sandlot::jira
