#pragma once

#include <cstddef>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "services/google/core/part.hpp"

namespace sandlot::google::drive {

Endpoints file_endpoints();
/// Lists of files and of changes, and what is known of the Drive as a whole.
Endpoints listing_endpoints();
Endpoints permission_endpoints();
Endpoints comment_endpoints();
Endpoints revision_endpoints();

TimerAction permission_expiry();
std::vector<Tool> tools();
void seed(Transaction& tx, const Node& section);

/// These, and the flags by which an app says that it can handle shared drives.
std::vector<rest::Input> drive_query(std::initializer_list<rest::Input> own);
/// Those, and what asks for more in each file of the reply.
std::vector<rest::Input> file_query(std::initializer_list<rest::Input> own);

/// As `page_size`, but one above `most` is refused.
std::size_t strict_page_size(const Context& context, std::string_view name, std::size_t usual, std::size_t most);
/// The reply of this `kind`: items in the order of their ids, from the call's `pageToken` on.
Value page_by_id(const Context& context, std::string_view kind, std::string_view member, std::vector<Value> items,
                 std::size_t size);

}  // namespace sandlot::google::drive
