#pragma once

#include <vector>

#include "services/common/rest/api.hpp"

namespace sandlot::github {

std::vector<rest::Endpoint> content_endpoints();
std::vector<rest::Endpoint> branch_endpoints();
std::vector<rest::Endpoint> protection_endpoints();
std::vector<rest::Endpoint> ref_endpoints();
std::vector<rest::Endpoint> git_data_endpoints();
std::vector<rest::Endpoint> commit_endpoints();
std::vector<rest::Endpoint> commit_comment_endpoints();
std::vector<rest::Endpoint> code_search_endpoints();

/// By `key_in(the repository's id, the comment's id)`.
const Collection& commit_comments();
/// The blobs, trees and annotated tags that calls have sent to the git database.
const Collection& uploaded_objects();

/// A branch's protection as GitHub shows it.
Value show_protection(const World& world, const Value& repository, const Value& rule);

/// Reads `files`, `commits`, `branches`, `tags` and `protection` of a repository in a world's file.
void seed_code(Transaction& tx, const Value& repository, const Node& entry);

}  // namespace sandlot::github
