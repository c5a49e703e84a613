#include "services/github/core/part.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "services/github/code/repository_hooks.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"
#include "services/github/parts.hpp"
#include "services/github/releases/releases.hpp"

namespace sandlot::github {
namespace {

using expr::Shape;

std::vector<expr::Field> common_fields() {
  auto fields = place_fields();
  declare(fields, Shape::integer(), {"id"});
  declare(fields, Shape::string(), {"tag_name", "name", "all_text"});
  declare(fields, Shape::timestamp(), {"created_at", "updated_at"});
  return fields;
}

void seed_release(Transaction& tx, const Value& repository, const Node& entry) {
  entry.allow_keys({"name", "body", "by", "ago", "draft", "prerelease"});
  const std::string tag = entry.key().text();
  const bool is_draft = entry["draft"].boolean_or(false);
  if (!is_draft && tagged_commit(tx.world(), repository, tag).empty()) {
    entry.key().fail(fmt::format("there is no tag \"{}\"", printable(tag)), "add it under `tags`");
  }
  const std::string at = timestamp(seeded_time(tx, entry));
  const Value release = Value::object({{"id", next_id(tx, "release")},
                                       {"tag_name", tag},
                                       {"name", entry["name"].text_or(tag)},
                                       {"body", entry["body"].text_or("")},
                                       {"author", seeded_login(tx.world(), entry.require("by"))},
                                       {"target_commitish", repository["default_branch"]},
                                       {"draft", is_draft},
                                       {"prerelease", entry["prerelease"].boolean_or(false)},
                                       {"created_at", at},
                                       {"updated_at", at}})
                            .with(place_of(repository));
  save_release(tx, is_draft ? release : release.with("published_at", at), false);
}

void seed_repository(Transaction& tx, const Value& repository, const Node& entry) {
  for (const Node& release : entry["releases"].members()) seed_release(tx, repository, release);
}

std::vector<const Collection*> collections() { return {&releases(), &release_assets(), &asset_contents()}; }

void on_delete(Transaction& tx, const Value& repository) {
  for (const Collection* held : collections())
    erase_under(tx, *held, key_in(repository["id"].integer()), Authorship::echoed);
}

}  // namespace

const Collection& releases() {
  static const Collection collection = [] {
    auto fields = common_fields();
    declare(fields, Shape::string(), {"target_commitish", "body"});
    declare(fields, Shape::boolean(), {"draft", "prerelease"});
    fields.insert(fields.end(), {{"author", login_shape()}, {"published_at", Shape::timestamp()}});
    const Index by_tag{
        "tag", [](const Value& release) {
          return release["draft"].is_true() ? "" : key_in(release["repo_id"].integer(), release["tag_name"].text());
        }};
    return Collection{
        .name = "github.releases", .fields = fields, .indexes = {by_tag}, .headline = {"repo", "tag_name"}};
  }();
  return collection;
}

const Collection& release_assets() {
  static const Collection collection = [] {
    auto fields = common_fields();
    declare(fields, Shape::string(), {"label", "content_type", "digest"});
    declare(fields, Shape::integer(), {"release_id", "size"});
    declare(fields, login_shape(), {"uploader"});
    const Index by_release{
        "release", [](const Value& asset) { return key_in(asset["release_id"].integer(), asset["id"].integer()); }};
    return Collection{.name = "github.release_assets",
                      .fields = fields,
                      .indexes = {by_release},
                      .headline = {"repo", "tag_name", "name"}};
  }();
  return collection;
}

const Collection& asset_contents() {
  static const Collection collection{.name = "github.asset_contents", .hidden = true};
  return collection;
}

Part release_part() {
  return {.collections = collections(),
          .families = {release_endpoints, asset_endpoints},
          .repository_keys = {"releases"},
          .seed_repository = seed_repository,
          .on_delete = on_delete};
}

}  // namespace sandlot::github
