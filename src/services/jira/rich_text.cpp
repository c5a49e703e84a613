#include "services/jira/rich_text.hpp"

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/jira/adf/adf.hpp"
#include "services/jira/users.hpp"

namespace sandlot::jira {
namespace {

adf::NameOf names_in(const World& world) {
  return [&world](std::string_view id) { return find_user(world, id)["displayName"].string(); };
}

void check_length(std::string_view field, std::string_view wiki) {
  if (utf8::length(wiki) <= max_text_length) return;
  throw field_problem(field, "The entered text is too long. It exceeds the allowed limit of 32,767 characters.");
}

Value from_markup(const World& world, std::string_view field, const Value& markup) {
  if (trim(markup.text()).empty()) return {};
  check_length(field, markup.text());
  return Value::object({{"wiki", markup}, {"adf", adf::from_wiki(markup.text(), names_in(world))}});
}

Value from_document(std::string_view field, const Value& document) {
  if (const auto fault = adf::problem_in(document)) {
    Refusal refusal = problem(400, "INVALID_INPUT");
    refusal.detail = std::string(field) + " is not valid ADF: " + *fault;
    throw refusal;
  }
  if (document["content"].size() == 0) return {};
  const std::string wiki = adf::to_wiki(document);
  check_length(field, wiki);
  return Value::object({{"wiki", wiki}, {"adf", document}});
}

void gather_mentions(const World& world, const Value& value, Value& emails) {
  if (value["type"] == "mention") {
    const Value email = email_of(world, value["attrs"]["id"]);
    if (!email.is_null() && !emails.contains(email)) emails = emails.appended(email);
  }
  for (const Value& item : value.items()) gather_mentions(world, item, emails);
  for (const Member& member : value.members()) gather_mentions(world, member.value, emails);
}

}  // namespace

Value read_rich_text(const Editor& editor, std::string_view field, const Value& sent) {
  if (sent.is_null()) return {};
  const bool takes_markup = editor.names_version ? editor.version == 2 : sent.is_string();
  if (takes_markup) {
    if (!sent.is_string()) throw field_problem(field, "Operation value must be a string");
    return from_markup(editor.world, field, sent);
  }
  if (sent["type"] != "doc") {
    throw field_problem(field, "Operation value must be an Atlassian Document (see the Atlassian Document Format)");
  }
  return from_document(field, sent);
}

std::string html_of(const World& world, const Value& document) { return adf::to_html(document, names_in(world)); }

std::string prose_in(const Value& wiki, const Value& document) {
  std::string text = adf::to_plain_text(document);
  const auto letters = [](std::string_view all) { return replace_all(replace_all(all, "\n", ""), "\r", ""); };
  if (letters(trim(text)) != letters(trim(wiki.text()))) text.append("\n").append(wiki.text());
  return text;
}

Value mentions_in(const World& world, const Value& value) {
  Value emails = Value::list();
  gather_mentions(world, value, emails);
  return emails;
}

}  // namespace sandlot::jira
