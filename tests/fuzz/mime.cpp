// An input is a mail message. Divided at its NULs, it is also a letter's subject, text, sender's name and attachment.

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/google/gmail/mime/compose.hpp"
#include "services/google/gmail/mime/entity.hpp"
#include "support/target.hpp"
#include "world/refusal.hpp"

namespace sandlot::fuzz {
namespace {

using namespace google::mime;

void require_text(const std::string& text) { require(utf8::is_valid(text), "decoded mail is UTF-8", text); }

Value shown(const std::vector<Address>& addresses) {
  std::vector<Value> all;
  all.reserve(addresses.size());
  for (const Address& address : addresses) all.push_back(Value::list({address.name, address.email}));
  return Value::list(std::move(all));
}

/// The types and bytes of its leaves.
Value contents_of(const Entity& entity) {
  if (entity.parts.empty()) return Value::list({entity.type, *entity.bytes});
  std::vector<Value> parts;
  std::ranges::transform(entity.parts, std::back_inserter(parts), contents_of);
  return Value::list(std::move(parts));
}

void read_header(std::string_view value) {
  require_text(decode_words(value));
  read_parameters(value);
  read_message_ids(value);
  if (const auto date = read_date(value))
    require(read_date(write_date(*date)) == std::chrono::floor<std::chrono::seconds>(*date), "a date reads back",
            value);
  const Addresses addresses = read_addresses(value);
  for (const Address& address : addresses.list) require_text(address.name + address.email);
  const std::string written = replace_all(write_addresses(addresses.list), "\r\n", "");
  require_same(shown(addresses.list), shown(read_addresses(written).list), "addresses read back");
}

void read_all(const Entity& entity) {
  require_text(entity.type + entity.filename);
  for (const auto& [name, value] : entity.headers) read_header(value);
  if (!entity.is_multipart()) require_text(entity.text());
  std::ranges::for_each(entity.parts, read_all);
}

void read_message(std::string_view source) {
  const Entity message = parse(source);
  require_same(source, rewrite(message, std::identity()), "a rewriting that changes nothing keeps every byte");
  const std::string stamped = with_headers(message, {{"Date", "today"}, {"Bcc", ""}});
  const Entity again = parse(stamped);
  require_same(contents_of(message), contents_of(again), "new headers leave the content alone");
  require(find_header(again.headers, "Date") == "today" && find_header(again.headers, "Bcc").empty(),
          "headers are replaced and removed", stamped);
  read_all(message);
}

void write_and_read(std::string_view input) {
  std::vector<std::string_view> pieces = split(input, '\0');
  pieces.resize(5);
  const Letter letter{.from = {utf8::repair(pieces[2]), "dana@acme.test"},
                      .subject = utf8::repair(pieces[0]),
                      .text = utf8::repair(pieces[1]),
                      .attachments = {{utf8::repair(pieces[3]), "application/pdf", std::string(pieces[4])}}};
  const std::string source = compose(letter);
  const Entity message = parse(source);
  require(message.parts.size() == 2, "a letter has its text and its attachment", source);
  require_same(letter.subject, decode_words(find_header(message.headers, "Subject")), "a subject reads back");
  require_same(shown({letter.from}), shown(read_addresses(find_header(message.headers, "From")).list),
               "a sender reads back");
  require_same(replace_all(letter.text, "\r\n", "\n"), replace_all(message.parts[0].text(), "\r\n", "\n"),
               "a text reads back");
  require_same(letter.attachments[0].filename, message.parts[1].filename, "a file's name reads back");
  require_same(pieces[4], *message.parts[1].bytes, "an attachment reads back");
}

}  // namespace

void try_input(std::string_view input) {
  write_and_read(input);
  try {
    read_message(input);
  } catch (const Refusal& refusal) {
    require(refusal.reason != Reason::internal_error, "no message is an internal error", refusal.detail);
  }
}

}  // namespace sandlot::fuzz
