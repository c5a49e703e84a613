#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/text.hpp"
#include "services/openapi/list/compare.hpp"
#include "services/openapi/list/order.hpp"
#include "services/openapi/list/overrides.hpp"

namespace sandlot::openapi {
namespace list {
namespace {

using schema::Type;

/// For a list that has pages but does not say how long they are.
constexpr std::int64_t usual_size = 100;

constexpr std::array<std::string_view, purpose_names.size()> spellings{
    "page pagenumber pagenum pageno pageindex currentpage pagepage",
    "limit perpage pagesize pagelimit maxresults size count top take first max maxitems maxrecords maxcount "
    "maxpagesize "
    "pagelen pagelength itemsperpage resultsperpage hitsperpage rows per num",
    "offset pageoffset startat skip start startindex from firstresult startposition",
    "cursor pagecursor pagetoken nexttoken nextpagetoken nextcursor startcursor nextpage next marker nextmarker "
    "continuation continuationtoken continue skiptoken paginationtoken pagingtoken pageinfo scrollid scrollparam "
    "iterator",
    "after pageafter startingafter startafter afterid aftercursor sinceid since",
    "before pagebefore endingbefore endbefore beforeid beforecursor",
    "sort sortby orderby order ordering sortfield sortkey sortcolumn sorton sorting orderfield sortattribute sortorder",
    "direction dir sortdirection sortdir orderdirection orderdir sortascending sortdescending ascending descending asc "
    "desc reverse",
    "q query search searchquery searchterm searchtext searchstring querystring term keyword keywords text filterterm "
    "filterq filterquery filtersearch filtertext",
};

/// The properties of an object that is `spread` are sent under their own names.
void add_options(Option option, std::vector<Option>& all, bool is_spread = false) {
  const bool is_order = is_listed(squash(option.name), "sort sortby orderby order");
  const auto properties = is_order ? std::vector<const schema::Property*>() : properties_of(option.schema);
  if (option.path.size() < 3) {
    for (const schema::Property* property : properties) {
      Option inner{is_spread ? property->name : fmt::format("{}[{}]", option.name, property->name), option.path,
                   property->schema, property->schema.outline().keywords["description"].string()};
      inner.path.push_back(property->name);
      add_options(std::move(inner), all);
    }
  }
  const auto is_scalar = [](const schema::Schema& variant) { return variant.outline().type != Type::object; };
  if (properties.empty() || std::ranges::any_of(option.schema.outline().variants, is_scalar))
    all.push_back(std::move(option));
}

std::vector<Option> options_of(const Endpoint& endpoint) {
  std::vector<Option> all;
  for (const Slot& slot : endpoint.slots) {
    const bool picks_variant = !endpoint.variant.empty() &&
                               endpoint.variant.find(slot.name + "=") != std::string::npos &&
                               slot.schema.outline().choices.size() == 1;
    if (slot.place != Place::query || picks_variant) continue;
    const std::string_view prose = slot.schema.outline().keywords["description"].text();
    add_options({slot.name, {slot.name}, slot.schema, slot.description.empty() ? std::string(prose) : slot.description},
                all, slot.style == "form" && slot.explode && !is_listed(squash(slot.name), "filter page"));
  }
  return all;
}

bool is_number(const Option& option) {
  return option.schema.outline().type == Type::integer || option.schema.outline().type == Type::number;
}

bool is_time(const Option& option) {
  return option.keyword("format").text().starts_with("date") ||
         (mentions(option.description, " date|time|8601|3339|epoch") && !mentions(option.description, "cursor| id "));
}

bool offers_directions_only(const Option& option) {
  const auto& choices = option.schema.outline().choices;
  if (choices.empty())
    return mentions(option.description, "asc") && !mentions(option.description, "field|attribute|propert");
  return std::ranges::all_of(choices, [](const Value& choice) { return is_descending(choice.text()).has_value(); });
}

/// What the name suggests, checked against the type, the description and the records' fields.
std::optional<Purpose> confirm(Purpose purpose, const std::string& name, const Option& option, const Listing& listing) {
  const Type type = option.schema.outline().type;
  const bool is_field = listing.fields.exactly(name).has_value();
  const bool is_token = !is_number(option) && mentions(option.description, "cursor|token|opaque");
  bool suits = type != Type::boolean && type != Type::object;
  switch (purpose) {
    case Purpose::page:
    case Purpose::offset:
      if (is_token) return Purpose::cursor;
      if (is_listed(name, "start from"))
        suits = is_number(option) && !is_time(option) && !has_any(listing.option_names, "to");
      break;
    case Purpose::size:
      suits &= !is_field || is_listed(name, "limit perpage pagesize") || mentions(option.description, "page|number of");
      break;
    case Purpose::after:
    case Purpose::before:
      suits &= !is_time(option) && (name != "since" || (is_number(option) && mentions(option.description, " id")));
      break;
    case Purpose::sort:
      if (type == Type::object) return purpose;
      if (suits && name != "sortby" && offers_directions_only(option)) return Purpose::direction;
      suits &= !is_field || name != "order" || mentions(option.description, "sort");
      break;
    case Purpose::direction:
      suits = name != "direction" || !is_field || offers_directions_only(option);
      break;
    case Purpose::search:
      suits &= !is_field && option.schema.outline().choices.empty();
      break;
    case Purpose::cursor:
      break;
  }
  return suits ? std::optional(purpose) : std::nullopt;
}

std::optional<Purpose> purpose_of(const Option& option, const Listing& listing) {
  Words words = words_of(option.name);
  if (words.size() > 1 && is_listed(words.front(), "pagination paging pageable")) words.erase(words.begin());
  for (const std::string& name : {squash(option.name), squash(words)}) {
    for (std::size_t at = 0; at < spellings.size(); ++at) {
      if (is_listed(name, spellings.at(at))) return confirm(static_cast<Purpose>(at), name, option, listing);
    }
  }
  return std::nullopt;
}

/// `sort_by` beside `order` makes that the direction, whatever its schema leaves unsaid.
bool take_as_direction(Listing& listing, Option& option) {
  auto& sort = listing.option(Purpose::sort);
  if (listing.option(Purpose::direction)) return false;
  if (is_listed(squash(sort->name), "order sortorder")) std::swap(*sort, option);
  if (!is_listed(squash(option.name), "order sortorder")) return false;
  listing.option(Purpose::direction) = option;
  return true;
}

bool is_open_filter(const Option& option) {
  const schema::Outline& outline = option.schema.outline();
  return is_listed(squash(option.name), "filter filters where") && outline.choices.empty() &&
         outline.type != Type::array;
}

void place_option(Listing& listing, Option option, std::span<const Option> siblings) {
  if (const auto purpose = purpose_of(option, listing)) {
    if (!listing.option(*purpose)) {
      listing.option(*purpose) = std::move(option);
    } else if (purpose == Purpose::size) {
      listing.other_sizes.push_back(std::move(option));
    } else if (purpose != Purpose::sort || !take_as_direction(listing, option)) {
      listing.ignored.push_back(std::move(option));
    }
  } else if (auto filter = infer_filter(option, listing.fields, siblings)) {
    listing.filters.push_back(std::move(*filter));
  } else if (is_open_filter(option)) {
    listing.open_filters.push_back(std::move(option));
  } else {
    listing.ignored.push_back(std::move(option));
  }
}

/// The number that closely follows one of the phrases in prose: "(max 100)", "the default is 10".
std::optional<std::int64_t> number_after(std::string_view prose, std::string_view phrase) {
  const std::string text = to_lower(prose);
  for (auto at = text.find(phrase); at != std::string::npos; at = text.find(phrase, at + 1)) {
    const auto digit = text.find_first_of("0123456789.", at);
    std::int64_t number = 0;
    if (digit == std::string::npos || digit > at + phrase.size() + 14) continue;
    const char* end = std::from_chars(&text[digit], text.data() + text.size(), number).ptr;
    if (std::string_view(end).starts_with(",000") && number < 1000) number *= 1000;
    if (number > 0) return number;
  }
  return std::nullopt;
}

std::optional<std::int64_t> stated(const Option& option, std::string_view keyword, std::string_view phrase) {
  const auto number = whole_number(option.keyword(keyword));
  return number && *number > 0 ? number : number_after(option.description, phrase);
}

/// Where the option starts to count.
std::int64_t first_of(const Option& option, std::int64_t usual) {
  for (const std::string_view keyword : {"default", "minimum"}) {
    const auto number = whole_number(option.keyword(keyword));
    if (number == 0 || number == 1) return *number;
  }
  if (mentions(option.description, "zero-based|zero based|0-based|zero-indexed|0-indexed|at 0|from 0|at zero"))
    return 0;
  return mentions(option.description, "one-based|1-based|1-indexed") ? 1 : usual;
}

bool has_fact(const Listing& listing, std::initializer_list<Fact::Kind> kinds) {
  return std::ranges::any_of(listing.envelope, [&](const Fact& fact) {
    return fact.relation == Relation::next && std::ranges::find(kinds, fact.kind) != kinds.end();
  });
}

void settle_cursors(Listing& listing, const ListReply& reply) {
  auto& cursor = listing.option(Purpose::cursor);
  listing.cursor_is_offset = cursor && is_number(*cursor);
  infer_facts(listing, reply);
  const bool has_numbers = listing.option(Purpose::page) || listing.option(Purpose::offset);
  if (listing.option(Purpose::size) && !listing.has_cursor() && !has_numbers &&
      has_fact(listing, {Fact::Kind::link, Fact::Kind::relative_link})) {
    // The description leaves the position to its links, which may carry any parameter.
    cursor = Option{.name = "cursor", .path = {"cursor"}};
  }
  const auto& forward = cursor ? cursor : listing.option(Purpose::after);
  if (!forward || listing.cursor_is_offset) return;
  const auto room = whole_number(forward->keyword("maxLength"));
  const bool is_narrow = is_number(*forward) || !forward->keyword("pattern").is_null() ||
                         forward->keyword("format") == "uuid" || (room && *room < 200);
  const bool is_opaque = cursor || has_fact(listing, {Fact::Kind::cursor}) ||
                         (mentions(forward->description, "cursor") && !mentions(forward->description, " id"));
  listing.cursors_are_ids = !listing.id_field.empty() && (is_narrow || !is_opaque);
}

void settle_numbers(Listing& listing) {
  const auto& page = listing.option(Purpose::page);
  const auto& offset = listing.option(Purpose::offset);
  if (page) listing.first_page = first_of(*page, 1);
  if (offset) listing.first_offset = first_of(*offset, 0);
  if (const auto& size = listing.option(Purpose::size)) {
    listing.default_size = stated(*size, "default", "default");
    listing.max_size = stated(*size, "maximum", "max");
  }
  if (!listing.default_size && (page || offset || listing.has_cursor())) listing.default_size = usual_size;
}

bool says_newest_first(const Endpoint& endpoint) {
  const std::string prose = endpoint.summary + endpoint.details.string();
  const auto recent = std::min(prose.find("most recent"), prose.find("newest"));
  return mentions(prose, "reverse chronological|reverse-chronological|newest to oldest") ||
         (recent != std::string::npos && mentions(prose.substr(recent, 70), " first"));
}

Value describe(const Filter& filter) {
  return Value::object({{"field", join(filter.field.paths.front(), ".")},
                        {"operator", operator_names.at(static_cast<std::size_t>(filter.test))}});
}

}  // namespace

const Value& Option::in(const Value& query) const {
  const Value* value = &query;
  for (const std::string& key : path) value = &(*value)[key];
  return *value;
}

}  // namespace list

std::shared_ptr<const Listing> infer_listing(const Endpoint& endpoint, const ListReply& reply,
                                             const std::vector<expr::Field>& fields, std::string_view id_field,
                                             const Node& overrides) {
  auto listing = std::make_shared<Listing>(
      Listing{.endpoint = &endpoint, .fields = {fields, reply.item, id_field}, .id_field = std::string(id_field)});
  std::vector<list::Option> options = list::options_of(endpoint);
  for (const list::Option& option : options) listing->option_names.push_back(option.name);
  list::assign_options(*listing, options, overrides);
  for (const list::Option& option : options) list::place_option(*listing, option, options);
  list::settle_cursors(*listing, reply);
  list::settle_numbers(*listing);
  if (list::says_newest_first(endpoint)) listing->default_order = "newest";
  list::apply_settings(*listing, overrides);
  return listing;
}

Value inspect(const Listing& listing) {
  std::vector<Member> paging;
  std::vector<Member> sorting;
  std::vector<Member> filters;
  for (std::size_t at = 0; at < listing.options.size(); ++at) {
    const auto purpose = static_cast<list::Purpose>(at);
    const auto& option = listing.option(purpose);
    if (option && purpose == list::Purpose::search) {
      filters.push_back({option->name, Value::object({{"field", "*"}, {"operator", "search"}})});
    } else if (option) {
      (purpose < list::Purpose::sort ? paging : sorting).push_back({list::purpose_names.at(at), option->name});
    }
  }
  if (listing.option(list::Purpose::page)) paging.push_back({"first_page", listing.first_page});
  if (listing.default_size) paging.push_back({"default_size", *listing.default_size});
  if (!listing.default_order.empty()) sorting.push_back({"order", listing.default_order});
  for (const list::Filter& filter : listing.filters) filters.push_back({filter.option.name, list::describe(filter)});
  for (const list::Option& option : listing.open_filters) {
    filters.push_back({option.name, Value::object({{"field", "*"}, {"operator", "eq"}})});
  }
  std::vector<Value> ignored;
  ignored.reserve(listing.ignored.size());
  for (const list::Option& option : listing.ignored) ignored.emplace_back(option.name);
  return Value::object({{"paging", Value::object(std::move(paging))},
                        {"sorting", Value::object(std::move(sorting))},
                        {"filters", Value::object(std::move(filters))},
                        {"ignored", Value::list(std::move(ignored))}});
}

}  // namespace sandlot::openapi
