#include <fmt/core.h>

#include <algorithm>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/percent.hpp"
#include "base/text.hpp"
#include "services/common/file_content.hpp"
#include "services/github/core/accounts.hpp"
#include "services/github/core/arguments.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/paging.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"
#include "services/github/releases/releases.hpp"

namespace sandlot::github {
namespace {

using namespace rest::input;

std::string key_of(const Value& asset) { return key_in(asset["repo_id"].integer(), asset["id"].integer()); }

Value named_asset(const Context& context, const Value& repository) {
  Value asset =
      context.tx.find(release_assets(), key_in(repository["id"].integer(), context.args["asset_id"].integer()));
  visible_release(context, repository, asset["release_id"]);
  return asset;
}

/// GitHub puts a period for each run of other characters, and allows none at either end.
std::string spelt(std::string_view asked) {
  std::string name;
  for (const char c : asked) {
    if (is_ascii_letter(c) || is_ascii_digit(c) || std::string_view("-_+@").find(c) != std::string_view::npos) {
      name += c;
    } else if (!name.ends_with('.')) {
      name += '.';
    }
  }
  if (name.ends_with('.')) name.pop_back();
  return name.starts_with('.') ? "default" + name : name;
}

Value save_asset(Context& context, const Value& release, Value asset) {
  Transaction& tx = context.tx;
  if (context.args["label"].is_string()) asset = asset.with("label", context.args["label"]);
  const std::string name = spelt(text_or(context.args["name"], asset["name"].text()));
  if (name.empty() || name.size() > 255) throw validation_failed("ReleaseAsset", "name", "invalid");
  const auto is_twin = [&](const Value& other) {
    return other["id"] != asset["id"] && equals_ignoring_case(other["name"].text(), name);
  };
  if (std::ranges::any_of(assets_of(tx.world(), release), is_twin))
    throw validation_failed("ReleaseAsset", "name", "already_exists");
  const std::string text = all_text_of({name, asset["label"], readable_text(tx.find(asset_contents(), key_of(asset)))});
  return tx.put(release_assets(), key_of(asset),
                asset.with(Value::object({{"name", name}, {"all_text", text}, {"updated_at", timestamp(tx.now())}})));
}

void read_upload(const WireRequest& request, Call& call) {
  if (request.bytes.size() > max_file_bytes)
    throw unsupported(fmt::format("files of over {} MiB", max_file_bytes >> 20U));
  call.args = call.args.with(pack_bytes(request.scrub(std::string(request.bytes))));
}

Reply upload(Context& context) {
  Transaction& tx = context.tx;
  const Value repository = find_repo_to_change(context, Role::write);
  const Value release = visible_release(context, repository, context.args["release_id"]);
  const std::string bytes = unpack_bytes(context.args);
  if (bytes.empty())
    throw validation_failed("ReleaseAsset", "size", "custom", "size must be greater than or equal to 1");
  const std::string_view media_type = context.notes["media_type"].text();
  const Value asset = Value::object({{"id", next_id(tx, "release_asset")},
                                     {"release_id", release["id"]},
                                     {"tag_name", release["tag_name"]},
                                     {"label", ""},
                                     {"uploader", login_of(context)},
                                     {"content_type", media_type.empty() ? "application/octet-stream" : media_type},
                                     {"size", bytes.size()},
                                     {"digest", "sha256:" + to_hex(sha256(bytes))},
                                     {"created_at", timestamp(tx.now())}})
                          .with(place_of(repository));
  tx.put(asset_contents(), key_of(asset), pack_bytes(bytes));
  const Value saved = save_asset(context, release, asset);
  return rest::reply(201, show_asset(tx.world(), repository, saved));
}

Reply serve(const Context& context, const Value& asset) {
  Reply reply;
  reply.text = unpack_bytes(context.tx.find(asset_contents(), key_of(asset)));
  reply.headers = download_headers(asset["name"].text(), "application/octet-stream");
  return reply;
}

Reply get(Context& context) {
  const Value repository = find_repo(context);
  const Value asset = named_asset(context, repository);
  if (context.notes["headers"]["accept"].text().starts_with("application/octet-stream")) return serve(context, asset);
  return show_asset(context.tx.world(), repository, asset);
}

/// It is a page's address, which takes no token: the assets of a private repository come only through the API.
Reply download(Context& context) {
  const World& world = context.tx.world();
  const Value repository = repository_by_id(world, context.args["repository_id"].integer());
  const Value release =
      find_by(world, releases(), "tag", key_in(repository["id"].integer(), context.args["tag"].text()));
  for (const Value& asset : assets_of(world, release)) {
    if (repository["is_public"].is_true() && asset["name"] == context.args["name"]) return serve(context, asset);
  }
  throw not_found();
}

Reply list_all(Context& context) {
  const World& world = context.tx.world();
  const Value repository = find_repo(context);
  return paged(context, assets_of(world, visible_release(context, repository, context.args["release_id"])),
               [&](const Value& asset) { return show_asset(world, repository, asset); });
}

Reply update(Context& context) {
  const Value repository = find_repo_to_change(context, Role::write);
  const Value asset = named_asset(context, repository);
  const Value saved =
      save_asset(context, visible_release(context, repository, asset["release_id"]), asset.with(place_of(repository)));
  return show_asset(context.tx.world(), repository, saved);
}

Reply remove(Context& context) {
  erase_asset(context.tx, named_asset(context, find_repo_to_change(context, Role::write)), Authorship::direct);
  return rest::no_content();
}

}  // namespace

std::vector<Value> assets_of(const World& world, const Value& release) {
  return records_under(world.index(release_assets(), "release"), key_in(release["id"].integer()));
}

Value show_asset(const World& world, const Value& repository, const Value& asset) {
  const std::int64_t id = asset["id"].integer();
  const Value release = world.find(releases(), key_in(asset["repo_id"].integer(), asset["release_id"].integer()));
  const std::string download =
      fmt::format("/downloads/{}/{}/{}", repository["id"].integer(), percent_encode(release["tag_name"].text()),
                  percent_encode(asset["name"].text()));
  std::vector<Member> members{{"url", repo_url(repository, fmt::format("/releases/assets/{}", id))},
                              {"browser_download_url", api_url(download)},
                              {"node_id", node_id("RA", id)},
                              {"uploader", show_user(world, asset["uploader"].text())},
                              {"state", "uploaded"},
                              {"download_count", 0}};
  for (const char* name : {"id", "name", "label", "content_type", "size", "digest", "created_at", "updated_at"})
    members.push_back({name, asset[name]});
  return Value::object(std::move(members));
}

void erase_asset(Transaction& tx, const Value& asset, Authorship authorship) {
  tx.erase(asset_contents(), key_of(asset));
  tx.erase(release_assets(), key_of(asset), authorship);
}

std::vector<rest::Endpoint> asset_endpoints() {
  return {
      {.name = "repos/list-release-assets",
       .route = "GET /repos/{owner}/{repo}/releases/{release_id}/assets",
       .summary = "Lists a release's files.",
       .query = with_paging(),
       .scopes = {"contents:read"},
       .handle = list_all},
      {.name = "repos/upload-release-asset",
       .route = "POST /repos/{owner}/{repo}/releases/{release_id}/assets",
       .summary = "Adds a file to a release.",
       .query = {text("name").required(), text("label")},
       .body = {text("content").about("The file, if it is text."),
                text("content_base64").about("The file, if it is not.")},
       .scopes = {"contents:write"},
       .read_body = read_upload,
       .handle = upload},
      {.name = "repos/get-release-asset",
       .route = "GET /repos/{owner}/{repo}/releases/assets/{asset_id}",
       .summary = "Gets a release's file: its description, or with `Accept: application/octet-stream` its bytes.",
       .scopes = {"contents:read"},
       .gaps = "Downloads are not counted.",
       .handle = get},
      {.name = "repos/update-release-asset",
       .route = "PATCH /repos/{owner}/{repo}/releases/assets/{asset_id}",
       .summary = "Changes the name or label of a release's file.",
       .body = {text("name"), text("label"), text("state").one_of("uploaded")},
       .scopes = {"contents:write"},
       .handle = update},
      {.name = "repos/delete-release-asset",
       .route = "DELETE /repos/{owner}/{repo}/releases/assets/{asset_id}",
       .summary = "Deletes a release's file.",
       .scopes = {"contents:write"},
       .handle = remove},
      {.name = "repos/browser_download_url",
       .route = "GET /downloads/{repository_id}/{tag}/{name}",
       .summary = "Downloads a file of a public repository's release.",
       .is_public = true,
       .is_auxiliary = true,
       .handle = download},
  };
}

}  // namespace sandlot::github
