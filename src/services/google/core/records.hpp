#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "services/common/paging.hpp"
#include "world/service.hpp"

/// Fields, keys, ids, etags, times and pages.
namespace sandlot::google {

/// Each shape with the names of the fields that have it, with spaces between.
std::vector<expr::Field> declare(std::initializer_list<std::pair<expr::Shape, std::string_view>> kinds);
/// A string that is held against the people's addresses.
expr::Shape email_shape();

/// The key of a record that belongs to a mailbox, a calendar or the like.
std::string key_in(std::string_view owner, std::string_view id);
/// The records whose keys were made with this owner, in their order.
std::vector<Value> records_in(const World& world, const Collection& collection, std::string_view owner);

namespace alphabet {
inline constexpr std::string_view digits = "0123456789";
inline constexpr std::string_view hex = "0123456789abcdef";
inline constexpr std::string_view base32hex = "0123456789abcdefghijklmnopqrstuv";
inline constexpr std::string_view url_safe = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
}  // namespace alphabet

/// Looks random, and depends only on the world's seed and on how many the stream has given.
std::string draw_id(Transaction& tx, std::string_view stream, std::size_t length, std::string_view letters);

/// Digits in quotes, which change with the value.
std::string etag_of(const Value& value);
/// Refuses with 412 if the call has an If-Match that is not this.
void require_match(const Context& context, std::string_view etag);
/// Whether the call has an If-None-Match that is this. The answer is then `rest::no_content(304)`.
bool is_unmodified(const Context& context, std::string_view etag);

/// "2026-01-05T09:00:00.000Z".
std::string format_millis(Time time);

/// A page's size from the argument `name`: `usual` if it is absent, and at most `most`. Refuses one below 1.
std::size_t page_size(const Context& context, std::string_view name, std::size_t usual, std::size_t most);
/// What `pageToken` holds; empty if there is none. Refuses one that was not made for this `kind` of listing.
std::string page_position(const Context& context, std::string_view kind);
/// For `nextPageToken`; null for an empty position.
Value page_token(std::string_view kind, std::string_view position);
/// `read_page` from the call's `pageToken`. The next is `page_token(kind, page.next_key)`.
Page read_page(const Context& context, std::string_view kind, const Records& records, PageQuery query);

}  // namespace sandlot::google
