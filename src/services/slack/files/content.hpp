#pragma once

#include <string>
#include <string_view>

#include "services/common/file_content.hpp"
#include "world/transaction.hpp"

/// What is in an uploaded file. An upload is an object with `filename`, either `content` (text) or `content_base64`,
/// and any of `size`, `title`, `alt_txt` and `snippet_type`.
namespace sandlot::slack {

/// Refuses a size that Slack or Sandlot does not take.
void limit_file_size(std::int64_t size);

/// Stores the upload as `file`, which comes from `new_file`.
Value add_upload(Transaction& tx, const Value& file, const Value& upload);

/// The `all_text` of an uploaded or remote file, whose bytes are stored.
Value file_prose(const World& world, const Value& file);

}  // namespace sandlot::slack
