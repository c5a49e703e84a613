#include "services/jira/audiences.hpp"

#include <array>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "services/jira/agile/records.hpp"
#include "services/jira/permissions.hpp"
#include "services/jira/projects/projects.hpp"
#include "services/jira/records.hpp"
#include "services/jira/search/filters.hpp"

namespace sandlot::jira {
namespace {

/// Whether any record changed.
bool refresh(Transaction& tx, const Collection& collection, const Show& audience_of) {
  bool has_changed = false;
  for (const Value& record : all_of(tx.world(), collection)) {
    const Value emails = audience_of(record);
    if (emails == record["visible_to"]) continue;
    put_record(tx, collection, record.with("visible_to", emails), Authorship::echoed);
    has_changed = true;
  }
  return has_changed;
}

}  // namespace

Value emails_of_all(const World& world, const std::function<bool(const Value& user)>& passes_test) {
  std::vector<Value> emails;
  world.index(users(), "email").for_each([&](const Value&, const Value& user) {
    if (user["active"].is_true() && passes_test(user)) emails.push_back(user["emailAddress"]);
  });
  return Value::list(std::move(emails));
}

Value audience_of_board(const World& world, const Value& board) {
  return emails_of_all(world, [&](const Value& user) { return sees_board({world, user}, board); });
}

void refresh_audiences(Transaction& tx) {
  const World& world = tx.world();
  refresh(tx, projects(), [&](const Value& project) { return audience(world, project, {}); });
  // By project and restriction, of which there are far fewer than records.
  std::map<std::array<std::string, 3>, Value> restricted;
  for (const Collection* collection : {&issues(), &comments(), &worklogs(), &attachments(), &remote_links()}) {
    refresh(tx, *collection, [&](const Value& record) -> Value {
      const Value project = find_project(world, record["project"]);
      const Value& visibility = record["visibility"];
      if (visibility.is_null()) return project["visible_to"];
      Value& emails =
          restricted[{record["project"].string(), visibility["type"].string(), visibility["value"].string()}];
      if (emails.is_null()) emails = audience(world, project, visibility);
      return emails;
    });
  }
  refresh(tx, filters(), [&](const Value& filter) { return audience_of_filter(world, filter); });
  refresh(tx, boards(), [&](const Value& board) { return audience_of_board(world, board); });
  refresh_sprint_audiences(tx);
}

void refresh_board_audiences(Transaction& tx, const Value& filter_id) {
  const auto audience_now = [&](const Value& board) {
    return board["filter_id"] == filter_id ? audience_of_board(tx.world(), board) : board["visible_to"];
  };
  if (refresh(tx, boards(), audience_now)) refresh_sprint_audiences(tx);
}

void refresh_sprint_audiences(Transaction& tx) {
  refresh(tx, sprints(), [&](const Value& sprint) -> Value {
    const Value board = find_by_id(tx.world(), boards(), sprint["originBoardId"]);
    const Value owner = board.is_null() ? project_of(tx.world(), sprint) : board;
    return owner.is_null() ? Value::list() : owner["visible_to"];
  });
}

}  // namespace sandlot::jira
