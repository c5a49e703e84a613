#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sandlot::github {

/// Refuses all but padded Base64 in the standard alphabet, which may have line breaks.
std::string decode_content(std::string_view base64);

/// A route's variable is never empty, so a request for the contents of a repository's root gets the path "/".
void name_root_folder(std::vector<std::string>& segments);

}  // namespace sandlot::github
