#pragma once

#include <string_view>

#include "services/jira/request.hpp"

/// The lists that a whole site shares. Each entry has an `id` and a `name`, and issues hold the name.
namespace sandlot::jira {

/// With `category`: "new", "indeterminate" or "done".
Value statuses(const World& world);
/// With `hierarchyLevel`: -1 for a sub-task, 1 for an epic.
Value issue_types(const World& world);
/// From the highest.
const Value& priorities();
const Value& resolutions();
/// With `inward` and `outward`.
const Value& link_types();
/// With `key`. Their ids are numbers.
const Value& status_categories();

/// What a site has before its world's file adds to it.
const Value& default_statuses();
const Value& default_issue_types();
inline constexpr const char* default_priority = "Medium";
inline constexpr const char* default_resolution = "Done";

/// The entry of a list with this text in a member, in any case; null if there is none.
Value entry_with(const Value& list, std::string_view member, std::string_view text);
inline Value named(const Value& list, const Value& name) { return entry_with(list, "name", name.text()); }
/// The entry that `{id}` or `{name}` refers to.
Value referred_to(const Value& list, const Value& reference);
/// A string, or a number as its digits.
std::string text_of(const Value& value);

// These take an entry, and give null for null.

Value show_status(const Viewer& viewer, const Value& status);
Value show_status_category(const Viewer& viewer, const Value& category);
Value show_issue_type(const Viewer& viewer, const Value& type);
Value show_priority(const Viewer& viewer, const Value& priority);
Value show_resolution(const Viewer& viewer, const Value& resolution);
Value show_link_type(const Viewer& viewer, const Value& type);

}  // namespace sandlot::jira
