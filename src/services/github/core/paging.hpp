#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "services/common/paging.hpp"
#include "services/common/rest/input.hpp"
#include "world/service.hpp"

/// `page`, `per_page` and the `Link` header.
namespace sandlot::github {

/// A query's parameters, with `per_page` and `page` after them.
std::vector<rest::Input> with_paging(std::vector<rest::Input> others = {});

struct Window {
  std::size_t page = 1;
  std::size_t size = 30;

  std::size_t skipped() const { return (page - 1) * size; }
};
Window window_of(const Context& context);

/// Adds `Link`, unless there is only one page. In a repository the addresses are below /repositories/{id}.
void add_links(Reply& reply, const Context& context, std::size_t total);
/// For a list whose pages are of another size by default.
void add_links(Reply& reply, const Context& context, const Window& window, std::size_t total);

using Show = std::function<Value(const Value& record)>;

/// The page that was asked for: a list, or with a `wrapper` `{total_count, WRAPPER: list}`.
Reply paged(const Context& context, std::span<const Value> all, const Show& show, std::string_view wrapper = {});
/// The same from stored records. Given their `total` (see `kept_count`), it stops at the page's end; otherwise it walks
/// the whole range to count them. The query's `limit` is ignored.
Reply paged(const Context& context, const Records& records, const PageQuery& query, std::optional<std::size_t> total,
            const Show& show, std::string_view wrapper = {});

}  // namespace sandlot::github
