#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/slack/channels.hpp"
#include "services/slack/content.hpp"
#include "services/slack/records.hpp"
#include "services/slack/ui/inputs.hpp"
#include "services/slack/users.hpp"
#include "value/json.hpp"
#include "value/plain_text.hpp"

namespace sandlot::slack {
namespace {

constexpr std::int64_t max_input_length = 3000;

/// One value on its way into one control.
class Typist {
 public:
  Typist(const Context& context, const Control& control) : context_(context), control_(control) {}

  Value one(const Value& given) const {
    const std::string_view type = control_.type();
    if (type.ends_with("external_select")) return external_option(given);
    if (given.is_list() || given.is_object()) refuse("takes a single value");
    const std::string text = plain_text(given);
    if (type == "plain_text_input") return typed_text(text);
    if (type == "rich_text_input") return rich_text_block(text);
    if (type == "number_input") return number(text);
    if (type == "email_text_input") return checked(text, glob_matches("?*@?*.?*", text), "an email address");
    if (type == "url_text_input") return checked(text, glob_matches("http*://?*", text), "a URL");
    if (type == "datepicker") return checked(text, is_date(text), "a date such as 2026-01-31");
    if (type == "timepicker") return checked(text, is_time_of_day(text), "a time such as 09:30");
    if (type == "datetimepicker") return instant(given);
    if (type.ends_with("users_select")) return user(text);
    if (type.ends_with("channels_select") || type.ends_with("conversations_select")) return conversation(text);
    if (type == "file_input") throw Refusal(Reason::unsupported, "Sandlot cannot put files into a `file_input`");
    return option(given);
  }

  Value several(const Value& given) const {
    const Value items = given.is_list() ? given : Value::list({given});
    Value chosen = Value::list();
    for (const Value& item : items.items()) {
      if (const Value value = one(item); !chosen.contains(value)) chosen = chosen.appended(value);
    }
    const Value& most = control_.element["max_selected_items"];
    if (most.is_integer() && std::cmp_greater(chosen.size(), most.integer())) {
      refuse(fmt::format("takes at most {} items", most.integer()));
    }
    return chosen;
  }

 private:
  [[noreturn]] void refuse(std::string_view rule) const {
    throw Refusal("invalid_input", fmt::format("{} {}", control_.describe(), rule));
  }

  Value checked(const Value& value, bool is_valid, std::string_view expected) const {
    if (!is_valid) refuse(fmt::format("takes {}, not {}", expected, to_json(value)));
    return value;
  }

  Value typed_text(const std::string& text) const {
    const Value& element = control_.element;
    const std::int64_t least = element["min_length"].integer();
    const std::int64_t most = element["max_length"].integer() > 0 ? element["max_length"].integer() : max_input_length;
    const auto length = static_cast<std::int64_t>(utf8::length(text));
    if (length < least || length > most) refuse(fmt::format("takes {} to {} characters, not {}", least, most, length));
    return checked(text, element["multiline"].is_true() || text.find('\n') == std::string::npos, "one line");
  }

  static Value number_in(std::string_view text) {
    const auto parsed = parse_json(text);
    return parsed && parsed->is_number() ? *parsed : Value();
  }

  Value number(const std::string& text) const {
    const Value& element = control_.element;
    const Value value = number_in(text);
    checked(text, !value.is_null(), "a number");
    checked(text, element["is_decimal_allowed"].is_true() || value.is_integer(), "a whole number");
    const Value least = number_in(element["min_value"].text());
    const Value most = number_in(element["max_value"].text());
    checked(text, least.is_null() || value.number() >= least.number(), "at least " + element["min_value"].string());
    return checked(text, most.is_null() || value.number() <= most.number(), "at most " + element["max_value"].string());
  }

  Value instant(const Value& given) const {
    if (const auto time = parse_time(given.text())) return unix_seconds(*time);
    return checked(given, given.is_integer(), "a time such as 2026-01-31T09:30:00Z, or Unix seconds");
  }

  std::string resolved(std::string_view kind, const std::string& text) const {
    const World& world = context_.tx.world();
    return world.blueprint().find_service("slack")->resolve(world, context_.actor.handle, kind, text).value_or(text);
  }

  Value user(const std::string& text) const {
    const Value found = context_.tx.find(users(), resolved("user", text));
    checked(text, !found.is_null() && !found["deleted"].is_true(), "an active user");
    return found["id"];
  }

  /// A person in a menu of conversations is sent as their own id.
  Value conversation(const std::string& text) const {
    constexpr std::array type_names{"public", "private", "mpim", "im"};
    const Value channel = context_.tx.find(channels(), resolved("channel", text));
    const ChannelType type = channel.is_null() ? ChannelType::im : type_of(channel);
    const Value included =
        control_.type().ends_with("channels_select") ? Value::list({"public"}) : control_.element["filter"]["include"];
    checked(text, included.is_null() || included.contains(type_names.at(static_cast<std::size_t>(type))),
            "a conversation of the types " + to_json(included));
    if (type == ChannelType::im) return user(text);
    checked(text, can_see(channel, caller(context_)) && !channel["is_archived"].is_true(),
            "a conversation that this person can see and that is not archived");
    return channel["id"];
  }

  Value option(const Value& given) const {
    const Value found = find_option(control_.element, given);
    std::vector<std::string> labels;
    for (const Value& each : options_of(control_.element)) labels.push_back(to_json(each["text"]["text"]));
    checked(given, !found.is_null(), "one of " + join(labels, ", "));
    return found;
  }

  /// The app is not asked for its options, so the step says what the chosen one is.
  Value external_option(const Value& given) const {
    const Value& value = given.is_object() ? given["value"] : given;
    checked(given, value.is_string(), "a string, or {text, value}");
    const Value& label = given["text"].is_string() ? given["text"] : value;
    return Value::object(
        {{"text", Value::object({{"type", "plain_text"}, {"text", label}, {"emoji", true}})}, {"value", value}});
  }

  const Context& context_;
  const Control& control_;
};

}  // namespace

Value typed_value(const Context& context, const Control& control, const Value& given) {
  if (given.is_null() || given == "") return {};
  const Typist typist(context, control);
  return control.value_key().ends_with('s') ? typist.several(given) : typist.one(given);
}

}  // namespace sandlot::slack
