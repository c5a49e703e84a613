#include "services/slack/files/content.hpp"

#include <fmt/core.h>

#include "services/common/objects.hpp"
#include "services/slack/files/files.hpp"
#include "services/slack/files/kinds.hpp"
#include "world/refusal.hpp"

namespace sandlot::slack {
namespace {

constexpr std::int64_t slacks_max_file_bytes = std::int64_t{1} << 30U;
constexpr std::size_t max_snippet_bytes = std::size_t{1} << 20U;

}  // namespace

void limit_file_size(std::int64_t size) {
  if (size <= 0) throw Refusal("missing_argument", "a file cannot be empty");
  if (size > slacks_max_file_bytes) throw Refusal("file_upload_size_restricted", "Slack takes files of up to 1 GiB");
  if (std::cmp_greater(size, max_file_bytes)) {
    throw Refusal(Reason::unsupported, fmt::format("Sandlot takes files of up to {} MiB", max_file_bytes >> 20U));
  }
}

Value add_upload(Transaction& tx, const Value& file, const Value& upload) {
  const std::string bytes = unpack_bytes(upload);
  const Value size = upload["size"].is_null() ? Value(bytes.size()) : upload["size"];
  limit_file_size(size.integer());
  const Value text = tx.put(file_contents(), file["id"], pack_bytes(bytes))["content"];
  const FileKind* chosen = find_kind(upload["snippet_type"].text());
  const FileKind& kind = chosen != nullptr ? *chosen : kind_of(upload["filename"].text(), text.is_string());
  const bool is_snippet = text.is_string() && kind.mimetype.starts_with("text/") && bytes.size() <= max_snippet_bytes;
  const Value record =
      file.with(compact({{"name", upload["filename"]},
                         {"title", upload["title"].text().empty() ? upload["filename"] : upload["title"]},
                         {"mode", is_snippet ? "snippet" : "hosted"},
                         {"filetype", kind.filetype},
                         {"mimetype", kind.mimetype},
                         {"size", size},
                         {"alt_txt", upload["alt_txt"]},
                         {"public_url_shared", false},
                         {"text", text}}));
  return save_file(tx, record.with("all_text", file_prose(tx.world(), record)));
}

Value file_prose(const World& world, const Value& file) {
  std::vector<Value> texts{file["name"], file["title"], file["alt_txt"], file["external_url"], file["text"]};
  if (file["text"].is_null()) {
    texts.emplace_back(readable_runs(unpack_bytes(world.find(file_contents(), file["id"].text()))));
  }
  for (const Value& comment : file["comments"].items()) texts.push_back(comment["comment"]);
  return lines_of(texts);
}

}  // namespace sandlot::slack
