#include "services/google/core/media.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "base/text.hpp"
#include "services/common/file_content.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/frame/multipart.hpp"

namespace sandlot::google {
namespace {

/// The first and last byte that a Range header asks for. Nothing for a header that HTTP lets a server pass over.
std::optional<std::pair<std::int64_t, std::int64_t>> asked_range(std::string_view header, std::int64_t size) {
  constexpr std::string_view unit = "bytes=";
  if (!header.starts_with(unit)) return {};
  const auto ends = split(header.substr(unit.size()), '-');
  if (ends.size() != 2) return {};
  const auto first = parse_decimal(ends[0]);
  const auto last = parse_decimal(ends[1]);
  if (ends[0].empty() && last) return std::pair(std::max<std::int64_t>(size - *last, 0), size - 1);
  if (!first || (!ends[1].empty() && last < first)) return {};
  return std::pair(*first, std::min(last.value_or(size), size - 1));
}

}  // namespace

std::optional<Media> uploaded(const Context& context) {
  const Value& media = context.args["media"];
  if (media.is_null()) return {};
  if (!media["content"].is_string() && !media["content_base64"].is_string()) {
    throw invalid("media must have a string as content or content_base64", "media");
  }
  return Media{bare_type(media["mimeType"].text()), unpack_bytes(media)};
}

Reply download(const Context& context, std::string_view filename, Media media) {
  const bool is_fit =
      !media.type.empty() && std::ranges::all_of(media.type, [](char byte) { return byte >= ' ' && byte <= '~'; });
  Reply reply;
  reply.headers = download_headers(filename, is_fit ? std::string_view(media.type) : "application/octet-stream");
  const auto size = static_cast<std::int64_t>(media.bytes.size());
  const auto range = asked_range(context.notes["headers"]["range"].text(), size);
  if (!range) {
    reply.text = std::move(media.bytes);
    return reply;
  }
  const auto [first, last] = *range;
  if (first > last) {
    Refusal refusal = failure(416, "requestedRangeNotSatisfiable", "Request range not satisfiable");
    refusal.data = refusal.data.with("size", size);
    throw refusal;
  }
  reply.status = 206;
  reply.headers.emplace_back("Content-Range", fmt::format("bytes {}-{}/{}", first, last, size));
  reply.text = media.bytes.substr(static_cast<std::size_t>(first), static_cast<std::size_t>(last - first + 1));
  return reply;
}

}  // namespace sandlot::google
