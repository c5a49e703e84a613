#include "services/google/gmail/query.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <utility>

#include "base/scan.hpp"
#include "base/text.hpp"
#include "services/common/html.hpp"
#include "services/common/text_search.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/gmail/mailbox.hpp"

namespace sandlot::google::gmail {
namespace {

constexpr std::size_t none = std::string_view::npos;
constexpr std::size_t max_query_bytes = 8192;
constexpr int max_depth = 50;
constexpr std::string_view spaces = " \t\r\n";
constexpr std::string_view operators =
    "from to cc bcc subject label in is has filename category after before older newer older_than newer_than size "
    "larger smaller rfc822msgid deliveredto list header";

Refusal broken(std::string_view why) { return invalid_argument(fmt::format("Invalid query: {}", why)); }

bool never(const Value&) { return false; }

bool occurs(const TextPattern& pattern, std::string_view text) { return !pattern.find_in(words_of(text)).empty(); }

Test in_headers(std::string_view names, std::string_view value) {
  return [names = split(names, ' '), pattern = TextPattern(value, TextPattern::Endings::exact)](const Value& message) {
    return std::ranges::any_of(names, [&](auto name) { return occurs(pattern, message["headers"][name].text()); });
  };
}

Test in_attachments(std::string_view field, std::string_view value) {
  return [field, pattern = TextPattern(value, TextPattern::Endings::exact)](const Value& message) {
    return std::ranges::any_of(message["attachments"].items(),
                               [&](const Value& attachment) { return occurs(pattern, attachment[field].text()); });
  };
}

Test anywhere(std::string_view value) {
  const TextPattern pattern(value, TextPattern::Endings::exact);
  if (pattern.empty()) return all_of({});
  const auto in_body = [pattern](const Value& message) {
    return occurs(pattern, message["text"].text()) || occurs(pattern, html_to_text(message["html"].text()));
  };
  return any_of({in_headers("subject from to cc bcc", value), in_body, in_attachments("filename", value),
                 in_attachments("text", value)});
}

Test containing(std::string_view field, std::string_view piece) {
  return [field, piece](const Value& message) { return message[field].text().find(piece) != none; };
}

Test listed_in(std::string_view field, Value item) {
  return [field, item = std::move(item)](const Value& message) { return message[field].contains(item); };
}

Test number_from(std::string_view field, std::int64_t least) {
  return [field, least](const Value& message) { return message[field].integer() >= least; };
}

/// A count and the unit after it, in lower case.
std::pair<std::int64_t, std::string> read_quantity(std::string_view value) {
  std::string_view unit = value;
  const std::string_view digits = scan::take_digits(unit);
  if (digits.empty() || digits.size() > 10) throw broken(fmt::format("\"{}\" is not a number", value));
  return {parse_decimal(digits).value_or(0), to_lower(unit)};
}

std::int64_t read_size(std::string_view value) {
  const auto [count, unit] = read_quantity(value);
  if (unit.empty() || unit == "b") return count;
  if (!is_listed(unit, "k kb m mb")) throw broken(fmt::format("\"{}\" is not a size, such as 10M", value));
  return count << (unit[0] == 'k' ? 10 : 20);
}

std::int64_t read_age_millis(std::string_view value) {
  const auto [count, unit] = read_quantity(value);
  if (!is_listed(unit, "h d m y")) throw broken(fmt::format("\"{}\" is not an age, such as 2d", value));
  const std::int64_t days = unit == "y" ? 365 : unit == "m" ? 30 : 1;
  return std::min<std::int64_t>(count, 1'000'000) * (unit == "h" ? 1 : days * 24) * 3'600'000;
}

/// Gmail's API takes a date for its midnight in Pacific Standard Time.
std::int64_t read_date_millis(std::string_view value) {
  if (const auto seconds = parse_decimal(value); seconds && value.size() <= 14) return *seconds * 1000;
  const std::string slashed = replace_all(value, "-", "/");
  auto pieces = split(slashed, '/');
  if (pieces.size() == 3 && pieces[2].size() == 4) std::ranges::rotate(pieces, pieces.begin() + 2);
  const auto time = pieces.size() == 3
                        ? parse_time(fmt::format("{}-{:0>2}-{:0>2}T00:00:00-08:00", pieces[0], pieces[1], pieces[2]))
                        : std::nullopt;
  if (!time) throw broken(fmt::format("\"{}\" is not a date, such as 2026/01/05", value));
  return unix_seconds(*time) * 1000;
}

Test having(std::string_view what) {
  if (what == "attachment") return [](const Value& message) { return message["attachments"].size() > 0; };
  if (what == "nouserlabels") return std::not_fn(having("userlabels"));
  if (what == "userlabels") {
    return [](const Value& message) {
      return !std::ranges::all_of(message["labelIds"].items(),
                                  [](const Value& id) { return is_listed(id.text(), system_labels); });
    };
  }
  if (what == "yellow-star") return listed_in("labelIds", "STARRED");
  if (what == "youtube") return any_of({containing("all_text", "youtube.com/"), containing("all_text", "youtu.be/")});
  if (what == "document") return containing("all_text", "docs.google.com/document/");
  if (what == "spreadsheet") return containing("all_text", "docs.google.com/spreadsheets/");
  if (what == "presentation") return containing("all_text", "docs.google.com/presentation/");
  if (what != "drive") return never;
  return any_of({containing("all_text", "drive.google.com/"), containing("all_text", "docs.google.com/")});
}

/// OR binds more tightly than the AND between terms.
class Parser {
 public:
  Parser(const World& world, std::string_view mailbox, std::string_view text)
      : world_(world), mailbox_(mailbox), rest_(text) {}

  Query parse(std::string_view within) && {
    query_.matches = all_of(terms(within, 0, '\0'));
    return std::move(query_);
  }

 private:
  void skip_spaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(spaces), rest_.size())); }

  bool take_keyword(std::string_view word) {
    skip_spaces();
    if (rest_.substr(0, rest_.find_first_of(" \t\r\n(){}\"")) != word) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  std::vector<Test> terms(std::string_view within, int depth, char close) {
    std::vector<Test> tests;
    for (skip_spaces(); !rest_.empty(); skip_spaces()) {
      if (close != '\0' && scan::take(rest_, std::string_view(&close, 1))) return tests;
      if (take_keyword("AND")) continue;
      const Bounds before = query_.bounds;
      std::vector choices{term(within, depth)};
      while (take_keyword("OR") || take_keyword("|")) choices.push_back(term(within, depth));
      if (choices.size() > 1 || close == '}') query_.bounds = before;
      tests.push_back(choices.size() == 1 ? choices.front() : any_of(std::move(choices)));
    }
    if (close != '\0') throw broken(fmt::format("a \"{}\" is missing", close));
    return tests;
  }

  Test term(std::string_view within, int depth) {
    if (depth > max_depth) throw broken("it is nested too deeply");
    if (take_keyword("AROUND")) throw unsupported("the search operator AROUND");
    if (rest_.empty() || take_keyword("OR")) throw broken("a term is missing");
    if (rest_.front() == ')' || rest_.front() == '}') throw broken(fmt::format("a \"{}\" is amiss", rest_.front()));
    const bool is_minus = rest_.size() > 1 && spaces.find(rest_[1]) == none && scan::take(rest_, "-");
    if (is_minus || take_keyword("NOT")) return negated(within, depth);
    scan::take(rest_, "+");
    if (scan::take(rest_, "(")) return all_of(terms(within, depth + 1, ')'));
    if (scan::take(rest_, "{")) return any_of(terms(within, depth + 1, '}'));
    if (scan::take(rest_, "\"")) return operand(within, take_phrase());
    const std::string_view word = rest_.substr(0, rest_.find_first_of(" \t\r\n(){}\""));
    const std::size_t colon = word.find(':');
    if (const std::string name = to_lower(word.substr(0, colon)); colon != none && is_listed(name, operators)) {
      rest_.remove_prefix(colon + 1);
      return term(name, depth + 1);
    }
    rest_.remove_prefix(word.size());
    return operand(within, word);
  }

  Test negated(std::string_view within, int depth) {
    const Query before = query_;
    Test test = term(within, depth + 1);
    query_ = before;
    return std::not_fn(std::move(test));
  }

  std::string_view take_phrase() {
    const std::size_t end = rest_.find('"');
    if (end == none) throw broken("a quote is left open");
    const std::string_view phrase = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return phrase;
  }

  Test labelled(std::string_view value) {
    const std::string name = hyphenated(value);
    if (name == "read") return std::not_fn(listed_in("labelIds", "UNREAD"));
    if (is_listed(name, "anywhere spam trash")) query_.reaches_spam_and_trash = true;
    if (name == "anywhere" || name == "all") return all_of({});
    if (name == "archive") return std::not_fn(any_of({listed_in("labelIds", "INBOX"), listed_in("labelIds", "DRAFT")}));
    std::string id = name == "drafts" ? "DRAFT" : to_upper(name);
    for (const Value& label : labels_like(world_, mailbox_, name)) id = label["id"].string();
    query_.bounds.labels.push_back(id);
    return listed_in("labelIds", id);
  }

  Test addressed(std::string_view name, std::string_view value) const {
    const std::string_view who = equals_ignoring_case(value, "me") ? mailbox_ : value;
    if (name == "from") return in_headers("from", who);
    if (name == "to") return any_of({in_headers("to cc bcc", who), listed_in("recipients", to_lower(who))});
    return in_headers(name == "cc" ? "cc" : "bcc", who);
  }

  Test measured(std::string_view name, std::string_view value) {
    if (name == "size" || name == "larger") return number_from("sizeEstimate", read_size(value) + 1);
    if (name == "smaller") return std::not_fn(number_from("sizeEstimate", read_size(value)));
    const std::int64_t millis =
        name.ends_with("_than") ? (unix_micros(world_.now()) / 1000) - read_age_millis(value) : read_date_millis(value);
    Bounds& bounds = query_.bounds;
    if (name == "after" || name.starts_with("newer")) {
      bounds.from_millis = std::max(bounds.from_millis, millis);
      return number_from("internalDate", millis);
    }
    bounds.before_millis = std::min(bounds.before_millis, millis);
    return std::not_fn(number_from("internalDate", millis));
  }

  Test categorized(const std::string& name) {
    if (name != "primary" && name != "personal") return labelled("category_" + name);
    std::vector<Test> others;
    for (const char* other : {"CATEGORY_FORUMS", "CATEGORY_UPDATES", "CATEGORY_PROMOTIONS", "CATEGORY_SOCIAL"}) {
      others.push_back(listed_in("labelIds", other));
    }
    return all_of({listed_in("labelIds", "INBOX"), std::not_fn(any_of(std::move(others)))});
  }

  Test operand(std::string_view name, std::string_view value) {
    if (name.empty()) return anywhere(value);
    if (is_listed(name, "from to cc bcc")) return addressed(name, value);
    if (is_listed(name, "label in is")) return labelled(value);
    if (name == "subject") return in_headers("subject", value);
    if (name == "list") return in_headers("list-id list-post", value);
    if (name == "filename") return in_attachments("filename", value);
    if (name == "has") return having(to_lower(value));
    if (name == "category") return categorized(to_lower(value));
    if (name == "header") throw unsupported("the search operator header:");
    if (name == "deliveredto") {
      const bool is_own = occurs(TextPattern(value, TextPattern::Endings::exact), mailbox_);
      return any_of({in_headers("delivered-to", value),
                     [is_own](const Value& message) { return is_own && message["is_received"].is_true(); }});
    }
    if (name != "rfc822msgid") return measured(name, value);
    const Value id = value.starts_with('<') ? std::string(value) : fmt::format("<{}>", value);
    query_.bounds.message_id = id.string();
    return [id](const Value& message) { return message["message_id"] == id; };
  }

  const World& world_;
  std::string_view mailbox_;
  std::string_view rest_;
  Query query_;
};

}  // namespace

Query parse_query(const World& world, std::string_view mailbox, std::string_view text, std::string_view within) {
  if (text.size() > max_query_bytes) throw broken("it is too long");
  const std::string straightened = replace_all(replace_all(text, "“", "\""), "”", "\"");
  return Parser(world, mailbox, straightened).parse(within);
}

Test criteria_test(const World& world, std::string_view mailbox, const Value& criteria) {
  std::vector<Test> tests;
  for (const char* name : {"from", "to"}) {
    tests.push_back(parse_query(world, mailbox, replace_all(criteria[name].text(), ",", " OR "), name).matches);
  }
  tests.push_back(parse_query(world, mailbox, criteria["subject"].text(), "subject").matches);
  tests.push_back(parse_query(world, mailbox, criteria["query"].text()).matches);
  if (const std::string_view negated = criteria["negatedQuery"].text(); !trim(negated).empty()) {
    tests.emplace_back(std::not_fn(parse_query(world, mailbox, negated).matches));
  }
  if (criteria["hasAttachment"].is_true()) tests.push_back(having("attachment"));
  const std::int64_t size = criteria["size"].integer();
  if (criteria["sizeComparison"] == "larger") tests.push_back(number_from("sizeEstimate", size + 1));
  if (criteria["sizeComparison"] == "smaller") tests.emplace_back(std::not_fn(number_from("sizeEstimate", size)));
  return all_of(std::move(tests));
}

}  // namespace sandlot::google::gmail
