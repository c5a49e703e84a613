#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <optional>
#include <utility>

#include "base/text.hpp"
#include "services/zendesk/attributes.hpp"
#include "services/zendesk/search/query.hpp"
#include "services/zendesk/tickets/comments.hpp"
#include "services/zendesk/tickets/tickets.hpp"
#include "value/json.hpp"
#include "value/plain_text.hpp"

namespace sandlot::zendesk {
namespace {

using namespace std::chrono_literals;
using Reader = std::function<Value(const Value& record)>;

Refusal bad_value(const Term& term) {
  return invalid_search(fmt::format("Error filtering on field: {}", term.keyword));
}

Reader field(std::string name) {
  return [name = std::move(name)](const Value& record) { return record[name]; };
}

/// Whether a value stands in this relation to the stretch from `low` to just before `high`.
bool relates(std::string_view relation, std::int64_t value, std::int64_t low, std::int64_t high) {
  if (relation == "<") return value < low;
  if (relation == "<=") return value < high;
  if (relation == ">") return value >= high;
  if (relation == ">=") return value >= low;
  return value >= low && value < high;
}

/// "4hours", "2days".
std::optional<Duration> parse_age(std::string_view text) {
  constexpr auto units = std::to_array<std::pair<std::string_view, Duration>>(
      {{"minute", 1min}, {"hour", 1h}, {"day", 24h}, {"week", 7 * 24h}, {"month", 30 * 24h}, {"year", 365 * 24h}});
  if (text.ends_with('s')) text.remove_suffix(1);
  for (const auto& [name, length] : units) {
    const auto count = text.ends_with(name) ? parse_decimal(text.substr(0, text.size() - name.size())) : std::nullopt;
    if (count && *count >= 0 && *count <= 100'000) return *count * length;
  }
  return {};
}

Wanted by_time(const Session& session, const Term& term, const std::string& name) {
  const auto age = parse_age(to_lower(term.value));
  const auto time = age ? session.now - *age : parse_time(term.value);
  if (!time) throw bad_value(term);
  const std::int64_t low = unix_seconds(*time);
  const std::int64_t high = low + (!age && term.value.size() == 10 ? 24 * 3600 : 1);
  return [name, low, high, relation = term.relation](const Value& record) {
    const auto own = parse_time(record[name].text());
    return own && relates(relation, unix_seconds(*own), low, high);
  };
}

Wanted by_rank(const Term& term, const std::string& name, std::string_view words) {
  const std::string word = to_lower(term.value);
  if (word == "none" && term.relation == ":") return [name](const Value& record) { return record[name].is_null(); };
  const std::int64_t rank = rank_in(words, word == "on-hold" ? "hold" : word);
  if (rank == 0) throw bad_value(term);
  return [name, words, rank, relation = term.relation](const Value& record) {
    const std::int64_t own = rank_in(words, record[name].text());
    return own > 0 && relates(relation, own, rank, rank + 1);
  };
}

Wanted by_words(const Term& term, Reader read) {
  if (term.value == "none" && !term.keyword.empty())
    return [read = std::move(read)](const Value& record) { return read(record).text().empty(); };
  if (words_of(term.value).empty()) return [wanted = term.value == "*"](const Value&) { return wanted; };
  std::vector<TextPattern> patterns{pattern_for(term.value)};
  // Without a keyword, "top" finds "topology" too.
  if (term.keyword.empty() && !parse_decimal(term.value)) patterns.emplace_back(term.value, TextPattern::Endings::open);
  return [patterns = std::move(patterns), read = std::move(read)](const Value& record) {
    const Value text = read(record);
    const auto words = words_of(text.text());
    return std::ranges::any_of(patterns, [&](const TextPattern& pattern) { return !pattern.find_in(words).empty(); });
  };
}

/// The whole of a value, or of an item of a list, whatever its case. "*" stands for anything, and "none" for nothing.
Wanted by_whole(const std::string& value, Reader read) {
  return [wanted = to_lower(value), read = std::move(read)](const Value& record) {
    const Value own = read(record);
    if (own.is_null() || own == Value::list()) return wanted == "none";
    return std::ranges::any_of(own.is_list() ? own.items() : std::span(&own, 1), [&](const Value& item) {
      const std::string text = to_lower(plain_text(item));
      return wanted.ends_with('*') ? text.starts_with(std::string_view(wanted).substr(0, wanted.size() - 1))
                                   : text == wanted;
    });
  };
}

/// `tags:"a b"` wants both, and `tags:a,b` either.
Wanted by_tags(const Term& term) {
  std::vector<Wanted> filters;
  const Value tags = as_tags(term.value);
  for (const Value& tag : tags.items()) filters.push_back(by_whole(tag.string(), field("tags")));
  return [filters, either = term.value.find(',') != std::string::npos](const Value& record) {
    const auto holds = [&](const Wanted& filter) { return filter(record); };
    return either ? std::ranges::any_of(filters, holds) : std::ranges::all_of(filters, holds);
  };
}

/// The ids that `read` gives are of `collection`. The term names one by its id, name or address, or as "me".
Wanted by_reference(const Session& session, const Term& term, const Collection& collection, Reader read) {
  if (term.value == "none" || parse_decimal(term.value)) return by_whole(term.value, std::move(read));
  if (term.value == "me" && &collection == &users()) return by_whole(to_json(session.user["id"]), std::move(read));
  const bool is_address = term.value.find('@') != std::string::npos;
  return [world = session.world(), &collection, read = std::move(read), is_address,
          owner = user_with_email(session.world(), term.value)["id"],
          has_name = by_words(term, field("name"))](const Value& record) {
    const Value ids = read(record);
    return std::ranges::any_of(ids.is_list() ? ids.items() : std::span(&ids, 1), [&](const Value& id) {
      return !id.is_null() && (is_address ? id == owner : has_name(find_record(world, collection, id)));
    });
  };
}

/// One field of each record that `related` finds.
Reader each_of(std::function<std::vector<Value>(const Value&)> related, std::string name) {
  return [related = std::move(related), name = std::move(name)](const Value& record) {
    std::vector<Value> values = related(record);
    for (Value& each : values) each = Value(each[name]);
    return Value::list(std::move(values));
  };
}

Reader of_comments(const World& world, std::string name) {
  return each_of([world](const Value& ticket) { return comments_of(world, ticket["id"]).all(); }, std::move(name));
}

Reader of_owned(const World& world, const Collection& collection, std::string name) {
  return each_of([world, &collection](const Value& user) { return all_with(world, collection, "user_id", user["id"]); },
                 std::move(name));
}

Wanted ticket_text_filter(const World& world, const Term& term) {
  const Wanted has_words = by_words(term, [bodies = of_comments(world, "body")](const Value& ticket) {
    return prose_of({ticket["all_text"], ticket["requester_email"], bodies(ticket)});
  });
  return [has_words, id = Value(parse_decimal(term.value).value_or(0))](const Value& ticket) {
    return ticket["id"] == id || has_words(ticket);
  };
}

Wanted custom_field_filter(const Term& term, const Value& id) {
  return by_whole(term.value, [id](const Value& ticket) {
    std::vector<Value> values;
    for (const Value& each : ticket["custom_fields"].items()) {
      if (!id.is_null() && each["id"] != id) continue;
      std::ranges::copy(each["value"].is_list() ? each["value"].items() : std::span(&each["value"], 1),
                        std::back_inserter(values));
    }
    return Value::list(std::move(values));
  });
}

Wanted ticket_filter(const Session& session, const Term& term, const std::string& keyword) {
  const World& world = session.world();
  if (keyword.empty()) return ticket_text_filter(world, term);
  if (keyword == "subject") return by_words(term, field(keyword));
  if (is_listed(keyword, "description comment")) {
    return by_words(term,
                    [bodies = of_comments(world, "body")](const Value& ticket) { return prose_of({bodies(ticket)}); });
  }
  if (is_listed(keyword, "assignee requester submitter"))
    return by_reference(session, term, users(), field(keyword + "_id"));
  if (keyword == "commenter") return by_reference(session, term, users(), of_comments(world, "author_id"));
  if (keyword == "cc") return by_reference(session, term, users(), field("email_cc_ids"));
  if (keyword == "group") return by_reference(session, term, groups(), field("group_id"));
  if (keyword == "organization") return by_reference(session, term, organizations(), field("organization_id"));
  if (keyword == "via") return by_whole(term.value == "mail" ? "email" : term.value, field("channel"));
  if (is_listed(keyword, "recipient external_id")) return by_whole(term.value, field(keyword));
  if (is_listed(keyword, "id ticket")) return by_whole(term.value, field("id"));
  if (keyword == "fieldvalue") return custom_field_filter(term, {});
  if (constexpr std::string_view prefix = "custom_field_"; keyword.starts_with(prefix)) {
    return custom_field_filter(term, parse_decimal(std::string_view(keyword).substr(prefix.size())).value_or(0));
  }
  if (keyword != "has_attachment") return {};
  return by_whole(term.value, [files = of_comments(world, "attachment_names")](const Value& ticket) {
    return Value(!prose_of({files(ticket)}).text().empty());
  });
}

Wanted user_filter(const Session& session, const Term& term, const std::string& keyword) {
  const Reader addresses = of_owned(session.world(), identities(), "value");
  if (keyword == "email" ||
      (keyword.empty() && term.value.find('@') > 0 && term.value.find('@') != std::string::npos)) {
    return by_whole(term.value, addresses);
  }
  if (keyword.empty())
    return by_words(
        term, [addresses](const Value& user) { return prose_of({user["all_text"], user["tags"], addresses(user)}); });
  if (keyword == "user") return by_reference(session, term, users(), field("id"));
  if (is_listed(keyword, "name notes details")) return by_words(term, field(keyword));
  if (is_listed(keyword, "phone external_id")) return by_whole(term.value, field(keyword));
  if (keyword == "role") return by_whole(replace_all(term.value, "_", "-"), field("role"));
  if (is_listed(keyword, "is_verified is_suspended")) return by_whole(term.value, field(keyword.substr(3)));
  if (keyword == "group")
    return by_reference(session, term, groups(), of_owned(session.world(), group_memberships(), "group_id"));
  if (keyword != "organization") return {};
  return by_reference(session, term, organizations(),
                      of_owned(session.world(), organization_memberships(), "organization_id"));
}

Wanted club_filter(std::string_view type, const Term& term) {
  if (term.keyword.empty())
    return by_words(term, [](const Value& club) { return prose_of({pick(club, "all_text tags domain_names")}); });
  if (term.keyword == "name") return by_words(term, field("name"));
  if (type == "group") return {};
  if (is_listed(term.keyword, "notes details")) return by_words(term, field(term.keyword));
  return term.keyword == "external_id" ? by_whole(term.value, field("external_id")) : Wanted();
}

Wanted ordered_filter(const Session& session, std::string_view type, const Term& term) {
  const std::string& keyword = term.keyword;
  if (is_listed(keyword, "created created_at")) return by_time(session, term, "created_at");
  if (is_listed(keyword, "updated updated_at")) return by_time(session, term, "updated_at");
  if (type != "ticket") return {};
  if (keyword == "due_date") return by_time(session, term, "due_at");
  if (is_listed(keyword, "status status_category")) return by_rank(term, "status", statuses);
  if (keyword == "priority") return by_rank(term, "priority", priorities);
  return keyword == "ticket_type" ? by_rank(term, "type", ticket_types) : Wanted();
}

}  // namespace

Wanted filter_for(const Session& session, std::string_view type, const Term& term) {
  if (Wanted ordered = term.keyword.empty() ? Wanted() : ordered_filter(session, type, term)) return ordered;
  std::string keyword = term.keyword;
  if (is_listed(keyword, "assignee_id requester_id submitter_id group_id organization_id") && !keyword.empty())
    keyword.resize(keyword.size() - 3);
  Wanted filter = (keyword == "tags" || keyword == "tag") && type != "group" ? by_tags(term)
                  : type == "ticket"                                         ? ticket_filter(session, term, keyword)
                  : type == "user"                                           ? user_filter(session, term, keyword)
                                                                             : club_filter(type, term);
  if (filter && !keyword.empty() && (term.relation != ":" || term.value.empty())) throw bad_value(term);
  return filter;
}

}  // namespace sandlot::zendesk
