#include <algorithm>
#include <array>
#include <optional>

#include "schema/example.hpp"
#include "services/openapi/infer/words.hpp"
#include "services/openapi/wire/refusals.hpp"
#include "services/openapi/wire/typing.hpp"
#include "value/pointer.hpp"

namespace sandlot::openapi::wire {
namespace {

using inferred::words::bare;
using schema::Outline;
using schema::Schema;
using schema::Type;

constexpr int max_depth = 5;

/// What a property of an error is for, going by its name.
enum class Purpose : std::uint8_t { none, message, title, code, status, field, pointer, location, success, wrapper };

struct Names {
  Purpose purpose;
  std::string_view words;  ///< In lower case, without punctuation, each between spaces
};

constexpr std::array names{
    Names{Purpose::message,
          " message msg detail details description text summary explanation error errors messages errormessage "
          "errormessages errormsg errordescription errordetail errordetails errortext errorsummary developermessage "
          "usermessage displaymessage longmessage validationerrors fielderrors invalidparams invalidparameters "
          "violations issues fault problem problems errorlist errorcauses "},
    Names{Purpose::title, " title reason statustext statusmessage "},
    Names{Purpose::code, " code errorcode type errortype name errorname category kind errorkey "},
    Names{Purpose::status, " status statuscode httpstatus httpcode httpstatuscode responsecode "},
    Names{Purpose::field,
          " field fieldname fields param parameter parametername property propertyname attribute target "},
    Names{Purpose::pointer, " pointer jsonpointer instancepath "},
    Names{Purpose::location, " loc "},
    Names{Purpose::success, " ok success successful succeeded "},
    Names{Purpose::wrapper, " source meta data response result "},
};

Purpose purpose_of(std::string_view name) {
  const std::string word = " " + bare(name) + " ";
  const auto* found =
      std::ranges::find_if(names, [&](const Names& each) { return each.words.find(word) != std::string::npos; });
  return found != names.end() ? found->purpose : Purpose::none;
}

struct StatusWords {
  int status;
  std::string_view title;
  std::string_view hints;  ///< Parts of the choices that suit it, the likeliest first
};

constexpr std::array status_words{
    StatusWords{400, "Bad Request", "invalidrequest badrequest valid"},
    StatusWords{401, "Unauthorized", "unauth authent auth invalidrequest"},
    StatusWords{403, "Forbidden", "forbid permission denied auth invalidrequest"},
    StatusWords{404, "Not Found", "notfound missing unknown invalidrequest"},
    StatusWords{405, "Method Not Allowed", "method invalidrequest badrequest"},
    StatusWords{409, "Conflict", "conflict exist duplicate invalidrequest"},
    StatusWords{413, "Content Too Large", "large invalidrequest badrequest"},
    StatusWords{415, "Unsupported Media Type", "media invalidrequest badrequest"},
    StatusWords{422, "Unprocessable Entity", "unprocessable validation invalidrequest valid badrequest"},
    StatusWords{429, "Too Many Requests", "ratelimit toomany exhausted limit"},
    StatusWords{500, "Internal Server Error", "internal server apierror"},
};

StatusWords words_of(int status) {
  const auto* found = std::ranges::find(status_words, status, &StatusWords::status);
  return found != status_words.end() ? *found : StatusWords{status, "Error", "invalidrequest"};
}

std::string pointer_to(const Flaw& flaw) {
  std::string pointer;
  for (const std::string& key : flaw.path) pointer += "/" + escape_pointer_key(key);
  return pointer;
}

/// Fills one error's schema. `flaw` is the one that the part being filled speaks of, or null for them all.
class Filler {
 public:
  explicit Filler(const Complaint& complaint) : complaint_(complaint) {}

  std::optional<Value> fill(const Schema& schema, Purpose purpose, const Flaw* flaw, int depth) {
    const Outline& outline = schema.outline();
    if (purpose == Purpose::none || outline.write_only || depth > max_depth) return {};
    if (!outline.variants.empty()) return fill_variant(schema, purpose, flaw, depth);
    if (outline.type == Type::array) return fill_list(outline, purpose, flaw, depth);
    if (outline.type == Type::object) return fill_map(outline, purpose, flaw, depth);
    if (!outline.choices.empty()) return choose(outline, purpose);
    if (outline.type == Type::boolean) return purpose == Purpose::success ? std::optional(Value(false)) : std::nullopt;
    if (outline.type == Type::integer || outline.type == Type::number) {
      return purpose == Purpose::code || purpose == Purpose::status ? std::optional(Value(complaint_.status))
                                                                    : std::nullopt;
    }
    if (outline.keywords["format"].text().starts_with("uri")) {
      return purpose == Purpose::code ? std::optional(Value("about:blank")) : std::nullopt;
    }
    return fill_text(purpose, flaw);
  }

  bool has_message() const { return has_message_; }

 private:
  const Flaw* or_first(const Flaw* flaw) const {
    return flaw != nullptr || complaint_.flaws.empty() ? flaw : complaint_.flaws.data();
  }

  std::optional<Value> fill_variant(const Schema& schema, Purpose purpose, const Flaw* flaw, int depth) {
    for (const Schema& variant : schema.outline().variants) {
      if (auto value = fill(variant, purpose, flaw, depth + 1)) return value;
    }
    return {};
  }

  std::optional<Value> fill_text(Purpose purpose, const Flaw* flaw) {
    const Flaw* named = or_first(flaw);
    switch (purpose) {
      case Purpose::message:
        has_message_ = true;
        return flaw != nullptr ? flaw->message : complaint_.message;
      case Purpose::title:
        return words_of(complaint_.status).title;
      case Purpose::code:
        return complaint_.code;
      case Purpose::status:
        return std::to_string(complaint_.status);
      case Purpose::field:
      case Purpose::location:
        return named != nullptr ? std::optional(Value(named->field)) : std::nullopt;
      case Purpose::pointer:
        if (named == nullptr || (named->place != "body" && !named->place.empty())) return {};
        return pointer_to(*named);
      case Purpose::none:
      case Purpose::success:
      case Purpose::wrapper:
        break;
    }
    return {};
  }

  std::optional<Value> choose(const Outline& outline, Purpose purpose) const {
    if (purpose == Purpose::success) return false;
    const std::string hints = std::to_string(complaint_.status) + " " + bare(complaint_.code) + " " +
                              std::string(words_of(complaint_.status).hints) +
                              (purpose == Purpose::status ? " error fail" : "");
    // Among many choices, one that merely holds a hint is about something else: "invalid_tax_id".
    constexpr std::size_t few = 24;
    for (const std::string_view hint : split(hints, ' ')) {
      for (const Value& choice : outline.choices) {
        const std::string word = choice.is_number() ? choice.number_text() : bare(choice.text());
        if (word == hint || (outline.choices.size() <= few && word.find(hint) != std::string::npos)) return choice;
      }
    }
    return {};
  }

  std::optional<Value> fill_list(const Outline& outline, Purpose purpose, const Flaw* flaw, int depth) {
    std::vector<Value> items;
    const auto add = [&](const Flaw* each) {
      if (auto item = fill(outline.items, purpose, each, depth + 1)) items.push_back(*std::move(item));
    };
    if (const Flaw* named = or_first(flaw); purpose == Purpose::location && named != nullptr) {
      items.emplace_back(named->place.empty() ? "body" : named->place);
      items.insert(items.end(), named->path.begin(), named->path.end());
    } else if (flaw != nullptr) {
      return {};  // The list that it is an item of has said it all.
    } else if (!complaint_.flaws.empty()) {
      for (const Flaw& each : complaint_.flaws) add(&each);
    } else if (!has_message_) {
      add(nullptr);
    }
    return items.empty() ? std::nullopt : std::optional(Value::list(std::move(items)));
  }

  /// A map from each field to what is wrong with it.
  std::optional<Value> fill_by_field(const Outline& outline, int depth) {
    std::vector<Member> members;
    const Outline& values = outline.other_properties.outline();
    const bool are_lists = values.type == Type::array;
    for (const Flaw& flaw : complaint_.flaws) {
      if (auto value = fill(are_lists ? values.items : outline.other_properties, Purpose::message, &flaw, depth + 1)) {
        members.push_back({flaw.field, are_lists ? Value::list({*value}) : *value});
      }
    }
    return members.empty() ? std::nullopt : std::optional(Value::object(std::move(members)));
  }

  /// As JSON:API's `source` does. Elsewhere a property of that name may be a whole record.
  static bool names_field(const schema::Property& wrapper) {
    return std::ranges::any_of(wrapper.schema.outline().properties, [](const schema::Property& property) {
      return purpose_of(property.name) == Purpose::pointer || purpose_of(property.name) == Purpose::field;
    });
  }

  /// A name can mean something else beside its neighbours.
  static Purpose purpose_in(const Outline& outline, const schema::Property& property, const Flaw* flaw) {
    const Purpose purpose = purpose_of(property.name);
    const auto is_other_text = [&](const schema::Property& other) {
      return &other != &property && purpose_of(other.name) == Purpose::message && may_be(other.schema, Type::string);
    };
    if (flaw != nullptr && (property.name == "name" || property.name == "path")) return Purpose::field;
    if (purpose != Purpose::title && property.name != "error") return purpose;
    if (!may_be(property.schema, Type::string) || std::ranges::none_of(outline.properties, is_other_text)) {
      return Purpose::message;
    }
    return purpose == Purpose::title ? purpose : Purpose::code;
  }

  std::optional<Value> fill_map(const Outline& outline, Purpose purpose, const Flaw* flaw, int depth) {
    if (outline.properties.empty()) {
      const bool is_by_field =
          depth > 0 && flaw == nullptr && (purpose == Purpose::message || purpose == Purpose::field);
      return is_by_field && outline.allows_other_properties ? fill_by_field(outline, depth) : std::nullopt;
    }
    // Text comes first, so that a list beside a message is filled only if it has more to say.
    std::vector<std::optional<Value>> values(outline.properties.size());
    for (const bool texts : {true, false}) {
      for (std::size_t at = 0; at < values.size(); ++at) {
        const schema::Property& property = outline.properties[at];
        if ((property.schema.outline().type == Type::string) != texts) continue;
        const Purpose inner = purpose_in(outline, property, flaw);
        if (inner == Purpose::wrapper && has_message_ && !property.required && !names_field(property)) continue;
        values[at] = fill(property.schema, inner, flaw, depth + 1);
      }
    }
    std::vector<Member> members;
    for (std::size_t at = 0; at < values.size(); ++at) {
      if (values[at]) members.push_back({outline.properties[at].name, *std::move(values[at])});
    }
    return members.empty() ? std::nullopt : std::optional(Value::object(std::move(members)));
  }

  const Complaint& complaint_;
  bool has_message_ = false;
};

/// For a schema in which no name means "message".
Value with_message(const Outline& outline, const Value& body, const std::string& message) {
  if (outline.allows_other_properties && outline.property("message") == nullptr) return body.with("message", message);
  for (const schema::Property& property : outline.properties) {
    if (body.find(property.name) == nullptr && schema::fits(property.schema, message)) {
      return body.with(property.name, message);
    }
  }
  return body;
}

}  // namespace

Value plain_error_body(const Complaint& complaint) {
  Value body = Value::object({{"code", complaint.code}, {"message", complaint.message}, {"status", complaint.status}});
  return complaint.flaws.empty() ? body : body.with("field", complaint.flaws.front().field);
}

Value error_body(const Schema& schema, const Complaint& complaint) {
  const Outline& outline = schema.outline();
  const bool says_nothing = (outline.type == Type::any || outline.type == Type::object) && outline.properties.empty() &&
                            outline.variants.empty();
  Filler filler(complaint);
  Value body = says_nothing ? plain_error_body(complaint)
                            : filler.fill(schema, Purpose::message, nullptr, 0).value_or(Value::object());
  if (!says_nothing && !filler.has_message() && body.is_object()) body = with_message(outline, body, complaint.message);
  return schema::conform(schema, body, {.seed = static_cast<std::uint64_t>(complaint.status), .now = default_start});
}

}  // namespace sandlot::openapi::wire
