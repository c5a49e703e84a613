#include "services/jira/texts.hpp"

#include <vector>

#include "services/common/objects.hpp"
#include "services/jira/properties.hpp"
#include "services/jira/records.hpp"
#include "value/strings.hpp"
#include "world/view.hpp"

namespace sandlot::jira {
namespace {

/// Audiences are in one order, so a single pass tells.
bool reaches_someone_new(const Value& before, const Value& after) {
  if (before["visible_to"].shares(after["visible_to"])) return false;
  auto unseen = after["visible_to"].items();
  for (const Value& email : before["visible_to"].items()) {
    if (!unseen.empty() && unseen.front() == email) unseen = unseen.subspan(1);
  }
  return !unseen.empty();
}

void list_text(Transaction& tx, const Collection& source, const Value& record) {
  if (record["all_text"].text().empty()) return;
  const Value id = next_id(tx, texts().name);
  tx.put(texts(), id_key(id),
         compact({{"id", id},
                  {"source", source.name},
                  {"issue_key", record[&source == &issues() ? "key" : "issue_key"]},
                  {"project", record[&source == &projects() ? "key" : "project"]},
                  {"visible_to", audience_of(tx.world(), source, record)},
                  {"all_text", record["all_text"]}}),
         Authorship::echoed);
}

/// Whoever comes to see an issue also reads what its fields used to say.
void list_history(Transaction& tx, const Value& issue) {
  for (const Value& entry : parts_of(tx.world(), changelog(), issue)) {
    std::vector<Value> former{entry["historyMetadata"]};
    for (const Value& item : entry["items"].items()) former.push_back(item["fromString"]);
    list_text(tx, changelog(), entry.with("all_text", strings_in(Value::list(std::move(former)))));
  }
}

/// Of the records that have no `visible_to`, and so do not change when this one's does.
void list_dependents(Transaction& tx, const Collection& source, const Value& owner) {
  if (&source == &issues()) list_history(tx, owner);
  if (&source == &projects()) {
    for (const Collection* listed : {&components(), &versions()}) {
      for (const Value& each : owned_by(tx.world(), *listed, "project", owner["id"])) list_text(tx, *listed, each);
    }
  }
  for (const Value& each : properties_of(tx.world(), entity_of(source), owner)) list_text(tx, properties(), each);
}

}  // namespace

const Collection& texts() {
  using expr::Shape;
  static const Collection collection{.name = "jira.texts",
                                     .fields = declare({{Shape::string(), "id issue_key all_text"},
                                                        {Shape::string(vocabulary::collection), "source"},
                                                        {Shape::string("Jira project key"), "project"},
                                                        {Shape::list(Shape::string(vocabulary::email)), "visible_to"}}),
                                     .headline = {"source", "issue_key"}};
  return collection;
}

Value audience_of(const World& world, const Collection& collection, const Value& record) {
  if (&collection == &notifications()) return record["recipients"];
  if (record["entity"] == "comment") return find_by_id(world, comments(), record["entity_id"])["visible_to"];
  if (record["entity"] == "worklog") return find_by_id(world, worklogs(), record["entity_id"])["visible_to"];
  if (!record["visible_to"].is_null()) return record["visible_to"];
  return find_in_any_case(world, projects(), "key", record["project"].text())["visible_to"];
}

void note_text(Transaction& tx, const Collection& source, const Value& before, const Value& after,
               Authorship authorship) {
  const bool is_seeding = tx.changes().empty();
  if (is_seeding || authorship == Authorship::derived) return;
  const bool is_wider = !before.is_null() && reaches_someone_new(before, after);
  if (is_wider || after["all_text"] != before["all_text"]) list_text(tx, source, after);
  if (is_wider) list_dependents(tx, source, after);
}

}  // namespace sandlot::jira
