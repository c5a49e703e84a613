#pragma once

#include <functional>
#include <string>
#include <vector>

#include "services/jira/endpoints.hpp"
#include "services/jira/request.hpp"
#include "value/document.hpp"

/// The Agile API, at /rest/agile/1.0.
namespace sandlot::jira {

class Search;

Endpoints board_endpoints();
Endpoints sprint_endpoints();
Endpoints agile_issue_endpoints();
Endpoints move_endpoints();

/// After the issues.
void seed_boards(Transaction& tx, const Node& section);

/// `{maxResults, startAt, total, isLast, values}`.
Value agile_page(const Value& args, const std::vector<Value>& records, const Show& show);

/// The board's filter, ordered by rank.
Search search_of_board(const Viewer& viewer, const Value& board);
/// With their sub-tasks, whoever may see them.
std::vector<Value> issues_in_sprint(const World& world, const Value& sprint);
/// Refuses an issue that is no epic.
Value visible_epic(const Viewer& viewer, const Value& id_or_key);
Value show_epic(const Value& epic);

/// The ranks that put `count` issues just before or after another.
std::vector<Value> ranks_beside(Transaction& tx, const Value& anchor, bool is_before, std::size_t count);

}  // namespace sandlot::jira
