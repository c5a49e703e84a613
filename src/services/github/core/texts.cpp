#include "services/github/core/texts.hpp"

#include <vector>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/part.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"
#include "world/view.hpp"

namespace sandlot::github {
namespace {

using expr::Shape;

bool is_publication(const Change& change) {
  return change.before["is_public"] == false && change.after["is_public"].is_true();
}

/// To publish prose is to write it. To publish the record of a push or a build is not to push or to build.
void publish_records(Transaction& tx, const Collection& collection, const Value& repo_id) {
  const bool is_of_deeds = is_listed(collection.own_name(), "pushes statuses check_runs workflow_runs");
  const Records records = tx.world().records(collection);
  records.for_each([&](const Value& key, const Value& record) {
    if (record["repo_id"] != repo_id || record["is_public"] != false) return;
    const bool is_prose = !is_of_deeds && record["all_text"].is_string();
    tx.put(collection, key, record.with("is_public", true), is_prose ? Authorship::echoed : Authorship::derived);
  });
}

void publish_contents(Transaction& tx, const Value& repo_id) {
  for (const Part& part : parts()) {
    for (const Collection* collection : part.collections) {
      if (!collection->hidden && collection != &texts()) publish_records(tx, *collection, repo_id);
    }
  }
}

/// A file holds other people's lines too, and the caller's own are in the commit.
bool has_new_text(const Change& change) {
  if (change.collection->hidden || change.collection == &texts() || change.after["all_text"].text().empty())
    return false;
  if (is_publication(change)) return true;
  return change.authorship != Authorship::derived && change.collection->own_name() != "files" &&
         change.after["all_text"] != change.before["all_text"];
}

Value text_of(const Change& change) {
  const Value& record = change.after;
  const Value& repo = record[change.collection == &repositories() ? "full_name" : "repo"];
  // Anyone can read a profile, and a secret gist if they have its address.
  const bool is_public = repo.is_null() ? change.collection != &teams() : record["is_public"].is_true();
  return compact({{"source", change.collection->name},
                  {"repo", repo},
                  {"is_public", is_public},
                  {"all_text", record["all_text"]}});
}

}  // namespace

const Collection& texts() {
  static const Collection collection{.name = "github.texts",
                                     .fields = {{"source", Shape::string(vocabulary::collection)},
                                                {"repo", repo_name_shape()},
                                                {"is_public", Shape::boolean()},
                                                {"all_text", Shape::string()}},
                                     .headline = {"source", "repo"}};
  return collection;
}

void note_texts(Transaction& tx) {
  std::vector<Value> published;
  for (const Change& change : tx.changes()) {
    if (change.collection == &repositories() && is_publication(change)) published.push_back(change.after["id"]);
  }
  for (const Value& repo_id : published) publish_contents(tx, repo_id);

  std::vector<Value> written;
  for (const Change& change : tx.changes()) {
    if (has_new_text(change)) written.push_back(text_of(change));
  }
  for (const Value& text : written) tx.put(texts(), id_key(tx.next(texts().name)), text, Authorship::echoed);
}

}  // namespace sandlot::github
