#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "services/jira/request.hpp"

/// The catalogue of an issue's fields.
namespace sandlot::jira {

struct Field {
  /// With what an issue holds for it.
  enum class Kind : std::uint8_t {
    text,
    url,
    rich_text,  ///< Wiki markup. See `document_of`.
    number,
    date,
    datetime,
    labels,
    option,   ///< The option's name
    options,  ///< A list of those
    user,     ///< An account id
    users,
    project,     ///< Its id
    issue_type,  ///< This and the next three: the entry's name
    status,
    priority,
    resolution,
    components,  ///< This and the next two: a list of ids
    versions,
    sprints,
    parent,  ///< Its id
    rank,
    other,  ///< Made from other records or fields. Its `slot` is empty.
  };

  Value id;    ///< "summary", "customfield_10016"
  Value name;  ///< "Summary"
  Kind kind = Kind::other;
  /// The member of an issue that holds it. Empty for a site's own field, which is in `custom_fields` under its name.
  std::string_view slot;
  std::string_view clauses;  ///< A system field's names in JQL, with commas between
  bool is_settable = false;  ///< It is on the screens for creating and editing
  std::string_view type;     ///< Its schema's, for `Kind::other`: "votes", or "array:attachment"
  Value definition;          ///< Of a custom field: `{type, options: [{id, name}], projects}`

  bool is_custom() const { return !definition.is_null(); }
  bool is_list() const;
};

inline constexpr const char* story_points_field = "customfield_10016";
inline constexpr const char* story_points_name = "Story point estimate";
inline constexpr const char* rank_field = "customfield_10019";
inline constexpr const char* sprint_field = "customfield_10020";

/// The types that a world's file may give a custom field, in Jira's words.
std::vector<std::string> custom_field_types();

std::vector<Field> all_fields(const World& world);
/// Null if there is none.
const Field* find_field(const std::vector<Field>& fields, std::string_view id);
std::vector<std::string> clause_names(const Field& field);

/// What the issue holds for it; null if it is unset.
Value value_of(const Value& issue, const Field& field);
/// The ADF of rich text.
Value document_of(const Value& issue, const Field& field);
/// Rich text is given as `read_rich_text` returns it.
Value with_value(const Value& issue, const Field& field, const Value& value);

Value show_schema(const Field& field);
Value show_field(const Field& field);
Value show_option(const Viewer& viewer, const Value& choice);

}  // namespace sandlot::jira
