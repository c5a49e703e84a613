#include "services/github/releases/releases.hpp"

#include <fmt/core.h>

#include <optional>

#include "base/percent.hpp"
#include "base/utf8.hpp"
#include "services/common/objects.hpp"
#include "services/github/code/repository_hooks.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/arguments.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/paging.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"
#include "services/github/webhooks/events.hpp"

namespace sandlot::github {
namespace {

using namespace rest::input;

std::string key_of(const Value& release) { return key_in(release["repo_id"].integer(), release["id"].integer()); }

void count(Transaction& tx, const Value& release, std::int64_t amount) {
  if (!release.is_null())
    add_to_count(tx, release["repo_id"].integer(), release["draft"].is_true() ? "drafts" : "releases", amount);
}

Value release_tagged(const World& world, const Value& repository, std::string_view tag) {
  return find_by(world, releases(), "tag", key_in(repository["id"].integer(), tag));
}

Value show_release(const World& world, const Value& repository, const Value& release) {
  const std::int64_t id = release["id"].integer();
  const std::string url = repo_url(repository, fmt::format("/releases/{}", id));
  const std::string tag = percent_encode(release["tag_name"].text());
  const bool is_tagged = !release["draft"].is_true();
  std::vector<Value> assets;
  for (const Value& asset : assets_of(world, release)) assets.push_back(show_asset(world, repository, asset));
  std::vector<Member> members{{"url", url},
                              {"assets_url", url + "/assets"},
                              {"upload_url", url + "/assets{?name,label}"},
                              {"html_url", repo_html_url(repository, "/releases/tag/" + tag)},
                              {"tarball_url", only_if(is_tagged, repo_url(repository, "/tarball/" + tag))},
                              {"zipball_url", only_if(is_tagged, repo_url(repository, "/zipball/" + tag))},
                              {"node_id", node_id("RE", id)},
                              {"author", show_user(world, release["author"].text())},
                              {"immutable", false},
                              {"assets", Value::list(std::move(assets))}};
  for (const char* name : {"id", "tag_name", "target_commitish", "name", "body", "draft", "prerelease", "created_at",
                           "updated_at", "published_at"}) {
    members.push_back({name, release[name]});
  }
  return Value::object(std::move(members));
}

/// The tag's commit if the tag exists, and otherwise the target's.
std::string commit_of(const World& world, const Value& repository, std::string_view tag, std::string_view target) {
  std::string commit = tagged_commit(world, repository, tag);
  if (commit.empty()) commit = resolve_commit(world, repository, target);
  if (commit.empty()) throw validation_failed("Release", "target_commitish", "invalid");
  return commit;
}

void tell(Context& context, const Value& repository, const Value& before, const Value& after, const Value& shown) {
  const auto send = [&](std::string_view action) {
    announce(context.tx, repository, login_of(context), fmt::format("release.{}", action),
             Value::object({{"release", shown}}));
  };
  const bool was_out = before["draft"] == false;
  if (before.is_null()) send("created");
  if (after["draft"].is_true()) return;
  send(was_out ? "edited" : "published");
  if (!was_out || before["prerelease"] != after["prerelease"])
    send(after["prerelease"].is_true() ? "prereleased" : "released");
}

/// A draft has no tag until it is published.
Value write(Context& context, const Value& repository, const Value& before, Value release) {
  Transaction& tx = context.tx;
  const std::string tag = release["tag_name"].string();
  if (utf8::length(release["body"].text()) > 125'000) {
    throw validation_failed("Release", "body", "custom", "body is too long (maximum is 125000 characters)");
  }
  const bool is_full = release["draft"] == false && release["prerelease"] == false;
  if (release["draft"].is_true()) {
    release = release.without("published_at");
  } else {
    const Value other = release_tagged(tx.world(), repository, tag);
    if (!other.is_null() && other["id"] != release["id"])
      throw validation_failed("Release", "tag_name", "already_exists");
    if (!make_tag(context, repository, tag,
                  commit_of(tx.world(), repository, tag, release["target_commitish"].text()))) {
      throw validation_failed("Release", "tag_name", "custom", "tag_name is not a valid tag");
    }
    if (release["published_at"].is_null()) release = release.with("published_at", timestamp(tx.now()));
  }
  const bool was_full = before["draft"] == false && before["prerelease"] == false;
  const bool make_latest = is_full && text_or(context.args["make_latest"], was_full ? "false" : "true") != "false";
  release = save_release(tx, release.with("updated_at", timestamp(tx.now())), make_latest);
  Value shown = show_release(tx.world(), repository, release);
  tell(context, repository, before, release, shown);
  return shown;
}

Value asked_changes(const Context& context) {
  std::vector<Member> changes;
  copy_members(changes, context.args, {"tag_name", "name", "body", "draft", "prerelease"});
  if (!context.args["target_commitish"].text().empty())
    changes.push_back({"target_commitish", context.args["target_commitish"]});
  return Value::object(std::move(changes));
}

Reply create(Context& context) {
  Transaction& tx = context.tx;
  const Value repository = find_repo_to_change(context, Role::write);
  Value release = Value::object({{"id", next_id(tx, "release")},
                                 {"author", login_of(context)},
                                 {"target_commitish", repository["default_branch"]},
                                 {"draft", false},
                                 {"prerelease", false},
                                 {"created_at", timestamp(tx.now())}})
                      .with(place_of(repository))
                      .with(asked_changes(context));
  const std::string tag = release["tag_name"].string();
  const std::string commit = commit_of(tx.world(), repository, tag, release["target_commitish"].text());
  if (context.args["generate_release_notes"].is_true()) {
    const std::string lead = release["body"].text().empty() ? "" : release["body"].string() + "\n\n";
    release = release.with("body", lead + release_notes(tx.world(), repository, tag, commit, {}));
    if (release["name"].text().empty()) release = release.with("name", tag);
  }
  return rest::reply(201, write(context, repository, {}, release));
}

Reply update(Context& context) {
  const Value repository = find_repo_to_change(context, Role::write);
  const Value before = visible_release(context, repository, context.args["release_id"]);
  return write(context, repository, before, before.with(asked_changes(context)).with(place_of(repository)));
}

/// The tag stays.
Reply remove(Context& context) {
  Transaction& tx = context.tx;
  const Value repository = find_repo_to_change(context, Role::write);
  const Value release = visible_release(context, repository, context.args["release_id"]);
  announce(tx, repository, login_of(context), "release.deleted",
           Value::object({{"release", show_release(tx.world(), repository, release)}}));
  for (const Value& asset : assets_of(tx.world(), release)) erase_asset(tx, asset, Authorship::echoed);
  tx.erase(releases(), key_of(release));
  count(tx, release, -1);
  return rest::no_content();
}

Reply list_all(Context& context) {
  const World& world = context.tx.world();
  const Value repository = find_repo(context);
  const std::int64_t id = repository["id"].integer();
  const bool sees_drafts = role_of(context, repository) >= Role::write;
  const std::int64_t total = kept_count(world, id, "releases") + (sees_drafts ? kept_count(world, id, "drafts") : 0);
  const auto wanted = [&](const Value& release) { return sees_drafts || release["draft"] == false; };
  return paged(context, world.records(releases()),
               {.keys = KeyRange::starting_with(key_in(id)), .order = PageQuery::Order::descending, .wanted = wanted},
               static_cast<std::size_t>(total),
               [&](const Value& release) { return show_release(world, repository, release); });
}

Reply shown_or_404(const Context& context, const Value& repository, const Value& release) {
  if (release.is_null()) throw not_found();
  return show_release(context.tx.world(), repository, release);
}

Reply get(Context& context) {
  const Value repository = find_repo(context);
  return shown_or_404(context, repository, visible_release(context, repository, context.args["release_id"]));
}

Reply get_latest(Context& context) {
  const Value repository = find_repo(context);
  return shown_or_404(context, repository, latest_release(context.tx.world(), repository));
}

Reply get_by_tag(Context& context) {
  const Value repository = find_repo(context);
  return shown_or_404(context, repository, release_tagged(context.tx.world(), repository, context.args["tag"].text()));
}

Reply generate_notes(Context& context) {
  const World& world = context.tx.world();
  const Value& args = context.args;
  const Value repository = find_repo(context, Role::write);
  const std::string_view tag = args["tag_name"].text();
  const std::string commit = commit_of(world, repository, tag, text_or(args["target_commitish"], "HEAD"));
  const std::string_view previous = args["previous_tag_name"].text();
  if (!previous.empty() && tagged_commit(world, repository, previous).empty())
    throw refusal(400, "Invalid previous_tag parameter");
  return Value::object({{"name", tag}, {"body", release_notes(world, repository, tag, commit, previous)}});
}

std::vector<rest::Input> with_details(std::vector<rest::Input> others) {
  others.insert(others.end(), {text("target_commitish"), text("name").nullable(), text("body").nullable(),
                               flag("draft"), flag("prerelease"), text("make_latest").one_of("true false legacy"),
                               text("discussion_category_name").unsupported()});
  return others;
}

}  // namespace

Value visible_release(const Context& context, const Value& repository, const Value& id) {
  Value release = context.tx.find(releases(), key_in(repository["id"].integer(), id.integer()));
  if (release.is_null() || (release["draft"].is_true() && role_of(context, repository) < Role::write))
    throw not_found();
  return release;
}

Value save_release(Transaction& tx, const Value& release, bool make_latest) {
  count(tx, tx.find(releases(), key_of(release)), -1);
  count(tx, release, 1);
  if (make_latest) tx.put(bookkeeping(), key_in(release["repo_id"].integer(), "latest_release"), release["id"]);
  return tx.put(releases(), key_of(release),
                release.with("all_text", all_text_of({release["tag_name"], release["name"], release["body"]})));
}

Value latest_release(const World& world, const Value& repository) {
  const std::int64_t id = repository["id"].integer();
  const auto is_full = [](const Value& release) { return release["draft"] == false && release["prerelease"] == false; };
  Value chosen = world.find(releases(), key_in(id, world.find(bookkeeping(), key_in(id, "latest_release")).integer()));
  if (is_full(chosen)) return chosen;
  const Page newest = read_page(world.records(releases()),
                                {KeyRange::starting_with(key_in(id)), 1, PageQuery::Order::descending, is_full});
  return newest.records.empty() ? Value() : newest.records.front();
}

std::vector<rest::Endpoint> release_endpoints() {
  return {
      {.name = "repos/list-releases",
       .route = "GET /repos/{owner}/{repo}/releases",
       .summary = "Lists releases, the newest first. Drafts show to those who may write.",
       .query = with_paging(),
       .scopes = {"contents:read"},
       .handle = list_all},
      {.name = "repos/create-release",
       .route = "POST /repos/{owner}/{repo}/releases",
       .summary = "Creates a release, and its tag if there is none.",
       .body = with_details({text("tag_name").required(), flag("generate_release_notes")}),
       .scopes = {"contents:write"},
       .handle = create},
      {.name = "repos/get-release",
       .route = "GET /repos/{owner}/{repo}/releases/{release_id}",
       .summary = "Gets a release.",
       .scopes = {"contents:read"},
       .handle = get},
      {.name = "repos/get-latest-release",
       .route = "GET /repos/{owner}/{repo}/releases/latest",
       .summary = "Gets the latest release that is no draft or pre-release.",
       .scopes = {"contents:read"},
       .handle = get_latest},
      {.name = "repos/get-release-by-tag",
       .route = "GET /repos/{owner}/{repo}/releases/tags/{+tag}",
       .summary = "Gets a published release by its tag.",
       .scopes = {"contents:read"},
       .handle = get_by_tag},
      {.name = "repos/update-release",
       .route = "PATCH /repos/{owner}/{repo}/releases/{release_id}",
       .summary = "Edits or publishes a release.",
       .body = with_details({text("tag_name")}),
       .scopes = {"contents:write"},
       .destroys = true,
       .handle = update},
      {.name = "repos/delete-release",
       .route = "DELETE /repos/{owner}/{repo}/releases/{release_id}",
       .summary = "Deletes a release and its assets, and leaves its tag.",
       .scopes = {"contents:write"},
       .handle = remove},
      {.name = "repos/generate-release-notes",
       .route = "POST /repos/{owner}/{repo}/releases/generate-notes",
       .summary = "Writes notes from the pull requests merged since the last release, and saves nothing.",
       .body = {text("tag_name").required(), text("target_commitish"), text("previous_tag_name"),
                text("configuration_file_path").unsupported()},
       .scopes = {"contents:write"},
       .gaps = ".github/release.yml is not read.",
       .only_reads = true,
       .handle = generate_notes},
  };
}

}  // namespace sandlot::github
