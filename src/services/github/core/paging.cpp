#include "services/github/core/paging.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/common/rest/api.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"

namespace sandlot::github {
namespace {

std::string listing_path(const Context& context) {
  const std::string_view path = context.notes["path"].text();
  const auto segments = split(path, '/');
  if (!path.starts_with("/repos/") || segments.size() < 4) return std::string(path);
  const std::string name = fmt::format("{}/{}", context.args["owner"].text(), context.args["repo"].text());
  const std::size_t length = std::string_view("/repos//").size() + segments[2].size() + segments[3].size();
  return fmt::format("/repositories/{}{}", repository_named(context.tx.world(), name)["id"].integer(),
                     path.substr(length));
}

Reply page_reply(const Context& context, std::span<const Value> records, std::size_t total, const Show& show,
                 std::string_view wrapper) {
  std::vector<Value> shown;
  shown.reserve(records.size());
  std::ranges::transform(records, std::back_inserter(shown), show);
  Reply reply(Value::list(std::move(shown)));
  if (!wrapper.empty()) reply.body = Value::object({{"total_count", total}, {wrapper, reply.body}});
  add_links(reply, context, total);
  return reply;
}

}  // namespace

std::vector<rest::Input> with_paging(std::vector<rest::Input> others) {
  others.push_back(rest::input::integer("per_page").about("30 by default, and at most 100."));
  others.push_back(rest::input::integer("page").about("From 1."));
  return others;
}

Window window_of(const Context& context) {
  const std::int64_t page = std::clamp<std::int64_t>(context.args["page"].integer(), 1, 1'000'000'000);
  const std::int64_t size = context.args["per_page"].integer();
  return {static_cast<std::size_t>(page), static_cast<std::size_t>(size < 1 ? 30 : std::min<std::int64_t>(size, 100))};
}

void add_links(Reply& reply, const Context& context, std::size_t total) {
  add_links(reply, context, window_of(context), total);
}

void add_links(Reply& reply, const Context& context, const Window& window, std::size_t total) {
  const std::size_t last = std::max<std::size_t>(1, (total + window.size - 1) / window.size);
  if (last == 1 && window.page == 1) return;
  const std::string url = api_url(listing_path(context));
  std::vector<std::string> links;
  const auto link = [&](std::string_view relation, std::size_t page) {
    const Value query = Value::object().with(context.notes["query"]).without("page").with("page", page);
    links.push_back(fmt::format("<{}{}>; rel=\"{}\"", url, rest::query_string(query), relation));
  };
  if (window.page > 1) link("prev", std::min(window.page - 1, last));
  if (window.page < last) link("next", window.page + 1);
  if (window.page != last) link("last", last);
  if (window.page > 1) link("first", 1);
  reply.headers.emplace_back("Link", join(links, ", "));
}

Reply paged(const Context& context, std::span<const Value> all, const Show& show, std::string_view wrapper) {
  const Window window = window_of(context);
  const auto rest = all.subspan(std::min(window.skipped(), all.size()));
  return page_reply(context, rest.first(std::min(window.size, rest.size())), all.size(), show, wrapper);
}

Reply paged(const Context& context, const Records& records, const PageQuery& query, std::optional<std::size_t> total,
            const Show& show, std::string_view wrapper) {
  const Window window = window_of(context);
  std::vector<Value> page;
  std::size_t seen = 0;
  const auto visit = [&](const Value& key, const Value& record) {
    if (key.text() < query.keys.low || key.text() > query.keys.high) return false;
    if (query.wanted && !query.wanted(record)) return true;
    if (seen++ >= window.skipped() && page.size() < window.size) page.push_back(record);
    return !total || page.size() < window.size;
  };
  if (query.order == PageQuery::Order::ascending) {
    records.ascend(std::string_view(query.keys.low), visit);
  } else {
    records.descend(std::string_view(query.keys.high), visit);
  }
  return page_reply(context, page, total.value_or(seen), show, wrapper);
}

}  // namespace sandlot::github
