#include "services/jira/texts.hpp"

#include <algorithm>

#include "services/common/objects.hpp"
#include "services/jira/records.hpp"
#include "world/view.hpp"

namespace sandlot::jira {
namespace {

/// A record that names no audience of its own has its project's.
Value audience_of(const World& world, const Collection& source, const Value& record) {
  if (&source == &notifications()) return record["recipients"];
  if (!record["visible_to"].is_null()) return record["visible_to"];
  return find_by(world, projects(), "key", record["project"].text())["visible_to"];
}

bool reaches_someone_new(const Value& before, const Value& after) {
  return before["visible_to"] != after["visible_to"] &&
         std::ranges::any_of(after["visible_to"].items(),
                             [&](const Value& email) { return !before["visible_to"].contains(email); });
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

void note_text(Transaction& tx, const Collection& source, const Value& before, const Value& after,
               Authorship authorship) {
  const bool is_seeding = tx.changes().empty();
  if (is_seeding || authorship == Authorship::derived || after["all_text"].text().empty()) return;
  if (after["all_text"] == before["all_text"] && !reaches_someone_new(before, after)) return;
  const Value id = next_id(tx, texts().name);
  tx.put(texts(), id_key(id),
         compact({{"id", id},
                  {"source", source.name},
                  {"issue_key", after[&source == &issues() ? "key" : "issue_key"]},
                  {"project", after[&source == &projects() ? "key" : "project"]},
                  {"visible_to", audience_of(tx.world(), source, after)},
                  {"all_text", after["all_text"]}}),
         Authorship::echoed);
}

}  // namespace sandlot::jira
