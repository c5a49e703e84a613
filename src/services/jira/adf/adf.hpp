#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "value/value.hpp"

/// The Atlassian Document Format: the rich text of API v3, which API v2 shows as wiki markup.
namespace sandlot::jira::adf {

/// The display name for an account id, or "" if there is no such user.
using NameOf = std::function<std::string(std::string_view account_id)>;

/// Why Jira would refuse a document, with the path of the node at fault. Nothing if it is valid.
std::optional<std::string> problem_in(const Value& document);

/// Any text gives a valid document: what is not markup stays text.
Value from_wiki(std::string_view markup, const NameOf& name_of = {});
/// It takes wiki markup's `[~accountid:ID]` for a mention.
Value from_markdown(std::string_view markdown, const NameOf& name_of = {});

// These take a valid document, or null, which gives "".

std::string to_wiki(const Value& document);
std::string to_markdown(const Value& document);
std::string to_html(const Value& document, const NameOf& name_of = {});
/// Every string that a reader can see or follow, a line for each block. The targets of links come last, so that a link
/// cannot break up a phrase.
std::string to_plain_text(const Value& document, const NameOf& name_of = {});

}  // namespace sandlot::jira::adf
