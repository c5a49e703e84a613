#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "services/common/rest/api.hpp"

namespace sandlot::github {

/// By `key_in(repo_id, id)`. Index: "tag" (`key_in(repo_id, tag_name)`, of those that are no draft).
const Collection& releases();
/// By `key_in(repo_id, id)`. Index: "release".
const Collection& release_assets();
/// Hidden. The bytes of each asset, under its key.
const Collection& asset_contents();

std::vector<rest::Endpoint> release_endpoints();
std::vector<rest::Endpoint> asset_endpoints();

/// Refuses with 404, also for a draft that the caller may not see.
Value visible_release(const Context& context, const Value& repository, const Value& id);
/// Gives it its `all_text`, and makes it the latest if `make_latest`.
Value save_release(Transaction& tx, const Value& release, bool make_latest);

std::vector<Value> assets_of(const World& world, const Value& release);
Value show_asset(const World& world, const Value& repository, const Value& asset);
void erase_asset(Transaction& tx, const Value& asset, Authorship authorship);

/// GitHub's list of the pull requests that were merged since a tag, or since the latest release if that is empty.
std::string release_notes(const World& world, const Value& repository, std::string_view tag, std::string_view commit,
                          std::string_view previous_tag);
/// Null if nothing but drafts and pre-releases is there.
Value latest_release(const World& world, const Value& repository);

}  // namespace sandlot::github
