#include "services/google/gmail/mail.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "base/utf16.hpp"
#include "base/utf8.hpp"
#include "services/common/file_content.hpp"
#include "services/common/html.hpp"
#include "services/common/objects.hpp"
#include "services/google/core/accounts.hpp"
#include "services/google/core/records.hpp"
#include "services/google/gmail/mime/charsets.hpp"
#include "services/google/gmail/mime/entity.hpp"

namespace sandlot::google::gmail {
namespace {

using expr::Shape;

constexpr std::size_t snippet_length = 200;
constexpr std::ptrdiff_t most_references = 20;
constexpr std::string_view address_headers = "from to cc bcc reply-to sender";
/// Those that mail programs fill in. In `all_text` they would let a check for "2026" or "plain" pass by itself.
constexpr std::string_view mechanical_headers =
    "date message-id in-reply-to references mime-version content-type content-transfer-encoding content-disposition "
    "content-id delivered-to received return-path";

struct Contents {
  std::vector<std::string> texts;
  std::vector<std::string> pages;
  std::vector<Value> attachments;
  std::vector<std::string> all;
};

void add_text(std::vector<std::string>& texts, std::string text) {
  if (!trim(text).empty()) texts.push_back(std::move(text));
}

/// A name says nothing new if it is that of the address's owner.
void read_prose_headers(const World& world, const mime::Entity& entity, std::vector<std::string>& all) {
  for (const auto& [name, value] : entity.headers) {
    const std::string key = to_lower(name);
    if (is_listed(key, address_headers)) {
      for (mime::Address& address : mime::read_addresses(value).list) {
        if (find_account(world, address.email).value_or(Account()).name != address.name) {
          add_text(all, std::move(address.name));
        }
      }
    } else if (!is_listed(key, mechanical_headers)) {
      add_text(all, mime::decode_words(value));
    }
  }
}

/// Whether it has a byte order mark, or names UTF-16 or UTF-32.
bool is_wide(const mime::Entity& leaf) {
  return utf16::has_mark(*leaf.bytes) || glob_matches("*utf*16*", to_lower(leaf.charset)) ||
         glob_matches("*utf*32*", to_lower(leaf.charset));
}

std::string readable(const mime::Entity& leaf) {
  if (leaf.type.starts_with("text/") || is_wide(leaf)) return replace_all(leaf.text(), "\r\n", "\n");
  return readable_runs(*leaf.bytes);
}

void gather(const World& world, const mime::Entity& entity, Contents& contents) {
  read_prose_headers(world, entity, contents.all);
  if (entity.is_multipart()) {
    add_text(contents.all, mime::to_utf8(entity.margins, ""));
    for (const mime::Entity& part : entity.parts) gather(world, part, contents);
    return;
  }
  Contents inner;
  if (entity.parts.empty()) {
    const std::string text = readable(entity);
    const bool is_html = entity.type == "text/html" || to_lower(entity.filename).ends_with(".html");
    // Tags may split a word in the source, and links and comments are only there.
    if (is_html) add_text(inner.all, html_to_text(text));
    add_text(inner.all, text);
    // Plain text that only claims to be UTF-16 is still plain to its recipient.
    if (is_wide(entity)) add_text(inner.all, readable_runs(*entity.bytes));
    if (!entity.is_attachment) (is_html ? contents.pages : contents.texts).push_back(text);
  } else {
    gather(world, entity.parts.front(), inner);
  }
  std::string text = join(inner.all, "\n");
  if (entity.is_attachment) {
    contents.attachments.push_back(Value::object(
        {{"filename", entity.filename}, {"mimeType", entity.type}, {"size", entity.bytes->size()}, {"text", text}}));
  }
  add_text(contents.all, entity.filename);
  add_text(contents.all, std::move(text));
}

/// Of every header with this name.
std::vector<mime::Address> addresses_in(const mime::Entity& message, std::string_view name) {
  std::vector<mime::Address> all;
  for (const auto& [key, value] : message.headers) {
    if (!equals_ignoring_case(key, name)) continue;
    for (mime::Address& address : mime::read_addresses(value).list) all.push_back(std::move(address));
  }
  return all;
}

Value homes_in(const World& world, const mime::Entity& message, std::string_view names) {
  std::set<std::string> seen;
  std::vector<Value> homes;
  for (const std::string_view name : split(names, ' ')) {
    for (const mime::Address& address : addresses_in(message, name)) {
      if (const auto [home, is_new] = seen.insert(home_of(world, address.email)); is_new) homes.emplace_back(*home);
    }
  }
  return Value::list(std::move(homes));
}

Value headers_of(const mime::Entity& message) {
  Value headers = Value::object();
  for (const auto& [name, value] : message.headers) {
    const std::string key = to_lower(name);
    const Value earlier = headers[key];
    headers = headers.with(key, (earlier.is_null() ? "" : earlier.string() + ", ") + mime::decode_words(value));
  }
  return headers;
}

std::string snippet_of(std::string_view text) {
  std::string line;
  for (const char byte : utf8::prefix(trim(text), snippet_length * 10)) {
    const bool is_space = static_cast<unsigned char>(byte) <= ' ';
    if (!is_space || !line.ends_with(' ')) line += is_space ? ' ' : byte;
  }
  return replace_all(escape_html(utf8::prefix(line, snippet_length)), "'", "&#39;");
}

/// Without the date and the id that Gmail wrote, in which a check could find its digits by chance.
void add_headers(const mime::Entity& entity, std::string_view own_id, std::string& text) {
  for (const auto& [name, value] : entity.headers) {
    const auto date = mime::read_date(value);
    if (value == own_id || (date && mime::write_date(*date) == value)) continue;
    text.append("\n" + name + ": ").append(mime::decode_words(value));
  }
  for (const mime::Entity& part : entity.parts) add_headers(part, own_id, text);
}

}  // namespace

std::vector<expr::Field> mail_fields(std::vector<expr::Field> more) {
  const Shape attachment = Shape::record(
      "an attachment", declare({{Shape::string(), "filename mimeType text"}, {Shape::integer(), "size"}}));
  auto fields = declare({{email_shape(), "from"},
                         {Shape::list(email_shape()), "to cc bcc recipients reply_to"},
                         {Shape::string(), "from_name subject text html all_text snippet message_id"},
                         {Shape::list(Shape::string()), "references"},
                         {Shape::list(attachment), "attachments"},
                         {Shape::map(Shape::string()), "headers raw"},
                         {Shape::integer(), "sizeEstimate"},
                         {Shape::boolean(), "is_external from_external"}});
  for (expr::Field& field : more) fields.push_back(std::move(field));
  return fields;
}

Value read_mail(const World& world, std::string_view raw) {
  const mime::Entity message = mime::parse(raw);
  Contents contents;
  gather(world, message, contents);
  const std::string html = join(contents.pages, "\n");
  const std::string text = contents.texts.empty() ? html_to_text(html) : join(contents.texts, "\n");
  const auto senders = addresses_in(message, "From");
  const mime::Address from = senders.empty() ? mime::Address() : senders.front();
  const Value recipients = homes_in(world, message, "To Cc Bcc");
  const auto is_outside = [&](const Value& email) { return is_external(world, email.text()); };
  const Value headers = headers_of(message);
  const auto own_ids = mime::read_message_ids(headers["message-id"].text());
  auto references = mime::read_message_ids(headers["references"].text());
  for (std::string& id : mime::read_message_ids(headers["in-reply-to"].text())) {
    if (std::ranges::find(references, id) == references.end()) references.push_back(std::move(id));
  }
  return Value::object({{"from", from.email},
                        {"from_name", from.name},
                        {"to", homes_in(world, message, "To")},
                        {"cc", homes_in(world, message, "Cc")},
                        {"bcc", homes_in(world, message, "Bcc")},
                        {"recipients", recipients},
                        {"reply_to", homes_in(world, message, "Reply-To")},
                        {"subject", mime::decode_words(find_header(message.headers, "Subject"))},
                        {"text", text},
                        {"html", html},
                        {"attachments", Value::list(std::move(contents.attachments))},
                        {"all_text", join(contents.all, "\n")},
                        {"snippet", snippet_of(text)},
                        {"is_external", std::ranges::any_of(recipients.items(), is_outside)},
                        {"from_external", !from.email.empty() && is_external(world, from.email)},
                        {"message_id", own_ids.empty() ? "" : own_ids.front()},
                        {"references", Value::list_of(references)},
                        {"headers", headers},
                        {"sizeEstimate", raw.size()},
                        {"raw", pack_bytes(raw)}});
}

std::string raw_of(const Value& mail) { return unpack_bytes(mail["raw"]); }

Value mail_in(const Value& record) {
  static const std::vector<expr::Field> fields = mail_fields({});
  std::vector<Member> members;
  for (const expr::Field& field : fields) copy_members(members, record, {field.name});
  return Value::object(std::move(members));
}

std::string full_text(const Value& mail) {
  const std::string raw = raw_of(mail);
  std::string text = mail["all_text"].string();
  add_headers(mime::parse(raw), mail["message_id"].text(), text);
  return text;
}

std::string home_of(const World& world, std::string_view email) {
  const std::size_t plus = email.find('+');
  const std::size_t sign = email.rfind('@');
  if (plus >= sign || sign == std::string_view::npos || find_account(world, email)) return std::string(email);
  const auto account = find_account(world, std::string(email.substr(0, plus)).append(email.substr(sign)));
  return account ? account->email : std::string(email);
}

std::vector<std::string> strings_of(const Value& list) {
  std::vector<std::string> strings;
  strings.reserve(list.size());
  for (const Value& item : list.items()) strings.push_back(item.string());
  return strings;
}

std::string topic_of(std::string_view subject) {
  const std::string lower = to_lower(subject);
  std::string_view rest = trim(lower);
  for (std::size_t colon = rest.find(':');
       colon != std::string_view::npos && is_listed(trim(rest.substr(0, colon)), "re fw fwd aw sv");
       colon = rest.find(':')) {
    rest = trim(rest.substr(colon + 1));
  }
  return std::string(rest);
}

mime::Letter answer_to(const Value& mail, std::string_view mailbox, bool to_all) {
  mime::Letter letter;
  std::set<std::string> seen{"", std::string(mailbox)};
  const auto add = [&](std::vector<mime::Address>& field, const Value& emails) {
    for (const Value& email : emails.items()) {
      if (seen.insert(email.string()).second) field.push_back({"", email.string()});
    }
  };
  add(letter.to, mail["reply_to"].size() > 0 ? mail["reply_to"] : Value::list({mail["from"]}));
  if (to_all || letter.to.empty()) add(letter.to, mail["to"]);
  if (to_all) add(letter.cc, mail["cc"]);
  if (letter.to.empty()) letter.to.push_back({"", std::string(mailbox)});
  const std::string subject = mail["subject"].string();
  letter.subject = to_lower(subject).starts_with("re:") ? subject : "Re: " + subject;
  // As mail programs do, it names a long thread's first message and its latest ones.
  std::vector<std::string> references = strings_of(mail["references"].appended(mail["message_id"]));
  if (std::ssize(references) > most_references)
    references.erase(references.begin() + 1, references.end() - (most_references - 1));
  letter.headers = {{"In-Reply-To", mail["message_id"].string()},
                    {"References", std::string(trim(join(references, "\r\n ")))}};
  return letter;
}

}  // namespace sandlot::google::gmail
