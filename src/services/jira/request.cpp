#include "services/jira/request.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/jira/users.hpp"

namespace sandlot::jira {
namespace {

constexpr Time earliest_time = std::chrono::sys_days{std::chrono::year{1900} / 1 / 1};

std::string code_of(int status) {
  switch (status) {
    case 401:
      return "unauthorized";
    case 403:
      return "forbidden";
    case 404:
      return "not_found";
    case 409:
      return "conflict";
    case 410:
      return "gone";
    case 413:
      return "limit_exceeded";
    default:
      return "bad_request";
  }
}

}  // namespace

std::string site_url(std::string_view path) { return rest::service_url("jira", path); }

std::string Viewer::url(std::string_view path) const { return site_url(fmt::format("/rest/api/{}{}", version, path)); }

Viewer viewer_of(const Context& context) {
  const World& world = context.tx.world();
  return {world, user_with_handle(world, context.actor.handle), context.notes["version"] == 2 ? 2 : 3};
}

Editor editor_of(const Context& context) {
  const bool is_http = context.notes["http"].is_true();
  return {viewer_of(context), context.tx, context.tx.now(), is_http, !is_http && !context.actor.graded};
}

Refusal problem(int status, std::string_view message) {
  Refusal refusal(code_of(status), std::string(message), Value::object({{"errorMessages", Value::list({message})}}));
  refusal.status = status;
  return refusal;
}

Refusal field_problem(std::string_view field, std::string_view message) {
  return field_problems(Value::object({{field, message}}));
}

Refusal field_problems(const Value& errors) {
  std::vector<std::string> lines;
  for (const auto& [field, message] : errors.members()) {
    lines.push_back(fmt::format("{}: {}", field.text(), message.text()));
  }
  Refusal refusal(code_of(400), abbreviate(join(lines, " "), 1000), Value::object({{"errors", errors}}));
  refusal.status = 400;
  return refusal;
}

Value error_collection(const Refusal& refusal) {
  return Value::object({{"errorMessages", Value::list()}, {"errors", Value::object()}}).with(refusal.data);
}

Value show_time(const Value& stored) {
  constexpr std::size_t to_seconds = std::string_view("2026-01-05T09:00:00").size();
  const std::string_view text = stored.text();
  if (text.size() <= to_seconds) return {};
  std::string fraction(text[to_seconds] == '.' ? text.substr(to_seconds + 1, text.size() - to_seconds - 2) : "");
  fraction.resize(3, '0');
  return fmt::format("{}.{}+0000", text.substr(0, to_seconds), fraction);
}

std::optional<Time> read_time(std::string_view text) {
  if (text.find('T') == std::string_view::npos) return {};
  std::string spelt(text);
  if (text.size() > 5 && (text[text.size() - 5] == '+' || text[text.size() - 5] == '-')) {
    spelt.insert(text.size() - 2, ":");
  }
  const auto time = parse_time(spelt);
  return time && *time >= earliest_time && *time <= latest_time ? time : std::nullopt;
}

bool is_date(std::string_view text) { return text.size() == 10 && parse_time(text); }

std::vector<std::string> words_of(const Value& parameter) {
  std::vector<std::string> words;
  const auto add = [&](const Value& text) {
    for (const std::string_view word : split(text.text(), ',')) {
      if (!trim(word).empty()) words.emplace_back(trim(word));
    }
  };
  add(parameter);
  std::ranges::for_each(parameter.items(), add);
  return words;
}

bool expands(const Value& expand, std::string_view name) {
  return !expand.is_null() && std::ranges::any_of(words_of(expand), [&](std::string_view word) {
    return word == name || (word.starts_with(name) && (word[name.size()] == '.' || word[name.size()] == '['));
  });
}

bool contains_ignoring_case(std::string_view text, std::string_view part) {
  return to_lower(text).find(to_lower(part)) != std::string::npos;
}

Ordering ordering_of(const Value& parameter, std::string_view choices) {
  // A "+" that was not escaped arrives as a space.
  std::string_view by = trim(parameter.text());
  const bool is_descending = by.starts_with('-');
  if (is_descending || by.starts_with('+')) by.remove_prefix(1);
  if (!by.empty() && !is_listed(by, choices)) {
    throw problem(400, fmt::format("The field to order by should be one of [{}]. Instead, it was: {}.",
                                   replace_all(choices, " ", ", "), by));
  }
  return {std::string(by), is_descending};
}

void sort_by(std::vector<Value>& records, const Ordering& order, const std::function<std::string(const Value&)>& key) {
  std::ranges::stable_sort(records, {}, key);
  if (order.is_descending) std::ranges::reverse(records);
}

Value show_all(std::span<const Value> records, const Show& show) {
  std::vector<Value> shown;
  shown.reserve(records.size());
  std::ranges::transform(records, std::back_inserter(shown), show);
  return Value::list(std::move(shown));
}

Slice::Slice(const Value& args, std::int64_t default_size, std::int64_t largest_size)
    : start(std::clamp<std::int64_t>(args["startAt"].integer(), 0, INT32_MAX)),
      size(args["maxResults"].is_null() || args["maxResults"].integer() < 0
               ? default_size
               : std::min(args["maxResults"].integer(), largest_size)) {}

Value Slice::of(std::span<const Value> records, const Show& show) const {
  const auto rest = records.subspan(std::min(static_cast<std::size_t>(start), records.size()));
  return show_all(rest.first(std::min(static_cast<std::size_t>(size), rest.size())), show);
}

Value Slice::page(std::string_view name, std::span<const Value> records, const Show& show) const {
  return Value::object(
      {{"startAt", start}, {"maxResults", size}, {"total", records.size()}, {name, of(records, show)}});
}

Value Slice::page_bean(const Context& context, std::span<const Value> records, const Show& show) const {
  const auto address = [&](std::int64_t from) {
    return rest::own_url("jira", context, Value::object({{"maxResults", size}, {"startAt", from}}));
  };
  const bool is_last = start + size >= std::ssize(records);
  return compact({{"self", address(start)},
                  {"nextPage", only_if(!is_last && size > 0, address(start + size))},
                  {"maxResults", size},
                  {"startAt", start},
                  {"total", records.size()},
                  {"isLast", is_last},
                  {"values", of(records, show)}});
}

}  // namespace sandlot::jira
