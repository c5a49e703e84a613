#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "schema/example/inventor.hpp"
#include "schema/example/moments.hpp"
#include "value/json.hpp"
#include "value/plain_text.hpp"

namespace sandlot::schema {
namespace example {
namespace {

/// The properties that can stand for their whole object, the likeliest first.
constexpr std::array identifying{"id", "sid", "gid", "uuid", "key", "slug", "login", "name", "code", "email", "value"};

bool is_scalar(const Value& value) { return !value.is_null() && !value.is_list() && !value.is_object(); }

std::size_t count_parts(const Value& value) {
  std::size_t count = 1;
  for (const Value& item : value.items()) count += count_parts(item);
  for (const Member& member : value.members()) count += count_parts(member.value);
  return count;
}

/// How much of what was written is in the result: two for each part that is as it was, one for a converted one.
std::size_t kept(const Value& written, const Value& result) {
  if (written.kind() != result.kind()) return 1;
  if (!written.is_object() && !written.is_list()) return written == result ? 2 : 1;
  std::size_t count = 2;
  for (std::size_t at = 0; at < std::min(written.items().size(), result.items().size()); ++at) {
    count += kept(written.items()[at], result.items()[at]);
  }
  for (const Member& member : written.members()) {
    if (const Value* found = result.find(member.key.text())) count += kept(member.value, *found);
  }
  return count;
}

/// How well a variant suits a value, at a glance.
int affinity(const Outline& variant, const Value& value) {
  if (!value.is_object())
    return (variant.type == Type::object ? 0 : 1) + ((variant.type == Type::array) == value.is_list() ? 1 : 0);
  int score = variant.type == Type::object ? 1000 : 0;
  for (const Property& property : variant.properties) {
    const Value* written = value.find(property.name);
    if (written == nullptr) {
      score -= property.required ? 1 : 0;
      continue;
    }
    const std::vector<Value>& choices = property.schema.outline().choices;
    score += choices.empty() ? 10 : std::ranges::find(choices, *written) == choices.end() ? -50 : 50;
  }
  return score;
}

bool offer_times(Trial& trial, const Value& scalar, const Spot& spot) {
  const Outline& outline = trial.outline();
  std::optional<Time> time = parse_time(scalar.text());
  if (!time && scalar.is_string()) time = parse_time(scalar.string() + 'Z');
  if (scalar.integer() > 100'000'000 && scalar.integer() < unix_seconds(latest_time)) {
    time = Time(std::chrono::seconds(scalar.integer()));
  }
  if (!time) return false;
  if (outline.type != Type::string) return trial.offer(unix_seconds(*time));
  return outline.keywords.find("format") != nullptr && trial.offer(spell_moment(outline, Name(spot.field), *time));
}

/// The same fact, spelt in other ways.
bool offer_conversions(Trial& trial, const Value& scalar, const Spot& spot) {
  const Outline& outline = trial.outline();
  const std::string text = plain_text(scalar);
  if (offer_times(trial, scalar, spot) || trial.offer(text)) return true;
  const auto parsed = parse_json(to_lower(trim(text)));
  const Value plain = parsed && is_scalar(*parsed) ? *parsed : Value();
  if (trial.offer(plain)) return true;
  if (plain.is_number() && std::abs(plain.number()) < 9e15) {
    const Value whole = std::llround(plain.number());
    if (whole == plain && trial.offer(whole)) return true;
    if ((plain == Value(0) || plain == Value(1)) && trial.offer(plain == Value(1))) return true;
  }
  if (plain.is_bool() && trial.offer(plain.is_true() ? 1 : 0)) return true;
  for (const Value& choice : outline.choices) {
    if (equals_ignoring_case(plain_text(choice), text) && trial.offer(choice)) return true;
  }
  if (!scalar.is_string()) return false;
  return trial.offer(to_lower(text)) || trial.offer(to_upper(text)) ||
         trial.offer(utf8::prefix(text, count_keyword(outline, "maxLength", text.size())));
}

/// For a value that must be there. What was written counts for more than a fit.
Attempt or_invented(const Schema& schema, Attempt saved, const Spot& spot) {
  return saved.value.size() > 0 ? std::move(saved) : Inventor().invent(schema, spot);
}

/// Saves what it can of a value. Where nothing can be saved, the attempt holds null and does not fit; where the schema
/// cannot be satisfied, it holds what was written, as far as it goes.
class Conformer {
 public:
  explicit Conformer(const Value& whole) : tries_(200 + 10 * static_cast<std::int64_t>(count_parts(whole))) {}

  Attempt conform(const Schema& schema, const Value& value, const Spot& spot) {
    if (fits(schema, value, spot.direction)) return {value, true};
    if (value.is_null() || depth_ > 2 * max_nesting) return {};
    ++depth_;
    Attempt attempt = change(schema, value, spot);
    --depth_;
    return attempt;
  }

 private:
  Attempt change(const Schema& schema, const Value& value, const Spot& spot) {
    const Outline& outline = schema.outline();
    if (!outline.variants.empty()) return as_variant(schema, value, spot);
    if (outline.type == Type::array) return as_list(schema, value, spot);
    if (value.is_list()) return value.size() == 1 ? conform(schema, value.items().front(), spot) : Attempt();
    if (outline.type == Type::object)
      return value.is_object() ? as_object(schema, value, spot) : expanded(schema, value, spot);
    Trial trial(schema, spot.direction);
    if (!value.is_object()) return offer_conversions(trial, value, spot) ? trial.result() : Attempt();
    for (const char* name : identifying) {
      if (!is_scalar(value[name])) continue;
      if (trial.offer(value[name]) || offer_conversions(trial, value[name], spot)) return trial.result();
    }
    return {};
  }

  Attempt as_variant(const Schema& schema, const Value& value, const Spot& spot) {
    std::vector<std::pair<int, Schema>> ranked;
    for (const Schema& variant : schema.outline().variants)
      ranked.emplace_back(-affinity(variant.outline(), value), variant);
    std::ranges::stable_sort(ranked, {}, &std::pair<int, Schema>::first);
    Attempt best;
    const auto merit = [&](const Attempt& attempt) {
      return std::pair(attempt.value.is_null() ? 0 : kept(value, attempt.value), attempt.fits);
    };
    const std::size_t everything = 2 * count_parts(value);
    for (const auto& [rank, variant] : ranked) {
      if (--tries_ < 0 && &variant != &ranked.front().second) break;
      Attempt attempt = conform(variant, value, spot);

      if (attempt.fits != best.fits ? attempt.fits : merit(attempt) > merit(best)) best = std::move(attempt);
      if (best.fits && merit(best).first == everything) break;
    }
    return best;
  }

  /// An object of which only the id was written.
  Attempt expanded(const Schema& schema, const Value& id, const Spot& spot) {
    if (id == Value("")) return {};
    for (const char* name : identifying) {
      const Property* property = schema.outline().property(name);
      if (property == nullptr || property->schema.outline().type == Type::object) continue;
      const Attempt attempt = conform(property->schema, id, spot.property(name));
      if (attempt.fits) return as_object(schema, Value::object().with(name, attempt.value), spot);
    }
    return schema.outline().properties.empty() ? as_object(schema, Value::object().with("id", id), spot) : Attempt();
  }

  Attempt as_object(const Schema& schema, const Value& object, const Spot& spot) {
    const Outline& outline = schema.outline();
    const Spot inside = spot.inside(outline);
    std::vector<Member> members;
    bool is_complete = true;
    for (const Member& member : object.members()) {
      const Property* property = outline.property(member.key.text());
      if (property != nullptr && !travels(*property, spot.direction)) continue;
      const Spot place = inside.property(member.key.text());
      const Schema described = member_schema(schema, member.key.text());
      Attempt attempt = conform(described, member.value, place);
      if (!attempt.fits && attempt.value.size() == 0 && (property == nullptr || !property->required)) continue;
      if (!attempt.fits) attempt = or_invented(described, std::move(attempt), place);
      is_complete = is_complete && attempt.fits;
      members.push_back({member.key, std::move(attempt.value)});
    }
    for (const Property& property : outline.properties) {
      if (!property.required || object.find(property.name) != nullptr || !travels(property, spot.direction)) continue;
      Attempt attempt = Inventor().invent(property.schema, inside.property(property.name));
      is_complete = is_complete && attempt.fits;
      members.push_back({property.name, std::move(attempt.value)});
    }
    Value result = Value::object(std::move(members));
    return is_complete ? Inventor().mend(schema, std::move(result), inside) : Attempt{std::move(result), false};
  }

  Attempt as_list(const Schema& schema, const Value& value, const Spot& spot) {
    const Outline& outline = schema.outline();
    if (!value.is_list()) return wrapped(schema, value, spot);
    const std::size_t most = count_keyword(outline, "maxItems", value.size());
    const bool is_unique = outline.keywords["uniqueItems"].is_true();
    std::vector<Value> items;
    bool is_complete = true;
    for (const Value& item : value.items()) {
      if (items.size() == most) break;
      Attempt attempt = conform(item_schema(schema, items.size()), item, spot.item(items.size()));
      // A record stays in its list even if its schema cannot be satisfied.
      if (!attempt.fits && !attempt.value.is_object()) continue;
      if (is_unique && std::ranges::find(items, attempt.value) != items.end()) continue;
      is_complete = is_complete && attempt.fits;
      items.push_back(std::move(attempt.value));
    }
    if (!is_complete) return {Value::list(std::move(items)), false};
    return Inventor().fill(schema, std::move(items), count_keyword(outline, "minItems", 0), spot);
  }

  /// A list of one.
  Attempt wrapped(const Schema& schema, const Value& item, const Spot& spot) {
    if (item == Value("") || item == Value::object() || --tries_ < 0) return {};
    const Attempt attempt = conform(item_schema(schema, 0), item, spot.item(0));
    return attempt.fits ? as_list(schema, Value::list({attempt.value}), spot) : Attempt();
  }

  std::size_t depth_ = 0;
  std::int64_t tries_;  ///< Once they are used up, only the likeliest variant is tried
};

}  // namespace
}  // namespace example

Value conform(const Schema& schema, const Value& value, const Invention& invention) {
  if (fits(schema, value, invention.direction)) return value;
  const example::Spot spot(invention);
  example::Attempt attempt = example::Conformer(value).conform(schema, value, spot);
  return attempt.fits ? attempt.value : example::or_invented(schema, std::move(attempt), spot).value;
}

}  // namespace sandlot::schema
