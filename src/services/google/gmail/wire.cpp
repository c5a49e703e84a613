#include "services/google/gmail/wire.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "services/common/file_content.hpp"
#include "services/common/objects.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/core/media.hpp"
#include "services/google/core/records.hpp"
#include "services/google/gmail/mail.hpp"
#include "services/google/gmail/mailbox.hpp"
#include "services/google/gmail/mime/entity.hpp"

namespace sandlot::google::gmail {
namespace {

/// What Gmail guesses whenever there is a further page.
constexpr std::size_t usual_estimate = 201;

/// Google pads it, and Python's decoder needs that.
std::string to_padded_base64url(std::string_view bytes) {
  std::string text = to_base64url(bytes);
  return text.append((4 - (text.size() % 4)) % 4, '=');
}

std::optional<std::string> decode_raw(const Value& raw) {
  std::string digits = raw.string();
  std::erase_if(digits, [](char byte) { return byte == '\r' || byte == '\n'; });
  return raw.is_string() ? from_base64(digits) : std::nullopt;
}

/// The mail in a call's arguments, if there is one that can be decoded.
std::optional<std::string> carried_by(const Value& args) {
  if (args["media"].is_object()) return unpack_bytes(args["media"]);
  return decode_raw((args["message"].is_object() ? args["message"] : args)["raw"]);
}

bool sees_only_metadata(const Actor& actor) {
  return has_scope(actor, "gmail.metadata") && !has_scope(actor, "mail") && !has_scope(actor, "gmail.modify") &&
         !has_scope(actor, "gmail.readonly");
}

std::string source_of(const Value& message) {
  const bool was_delivered = message["is_received"].is_true() && !message["is_sent"].is_true();
  return (was_delivered ? fmt::format("Delivered-To: {}\r\n", message["mailbox"].text()) : "") + raw_of(message);
}

std::string attachment_id(const Value& message, std::string_view part_id) {
  return "ANGjdJ" + to_base64url(fmt::format("{} {}", message["id"].text(), part_id));
}

std::string child_id(std::string_view part_id, std::size_t place) {
  return fmt::format("{}{}{}", part_id, part_id.empty() ? "" : ".", place);
}

Value render_headers(const mime::Entity& entity, const Value& only) {
  std::vector<Value> headers;
  for (const auto& header : entity.headers) {
    const auto is_it = [&](const Value& name) { return equals_ignoring_case(name.text(), header.first); };
    if (only.size() > 0 && std::ranges::none_of(only.items(), is_it)) continue;
    headers.push_back(Value::object({{"name", header.first}, {"value", mime::decode_words(header.second)}}));
  }
  return unless_empty(std::move(headers));
}

Value render_bytes(std::string_view bytes) {
  return Value::object({{"size", bytes.size()}, {"data", only_if(!bytes.empty(), to_padded_base64url(bytes))}});
}

Value render_body(const Value& message, const mime::Entity& entity, std::string_view part_id) {
  if (entity.is_multipart()) return render_bytes("");
  if (!entity.is_attachment) return render_bytes(entity.text());
  return Value::object({{"attachmentId", attachment_id(message, part_id)}, {"size", entity.bytes->size()}});
}

Value render_part(const Value& message, const mime::Entity& entity, std::string_view part_id) {
  std::vector<Value> parts;
  parts.reserve(entity.parts.size());
  for (const mime::Entity& part : entity.parts)
    parts.push_back(render_part(message, part, child_id(part_id, parts.size())));
  return Value::object({{"partId", part_id},
                        {"mimeType", entity.type},
                        {"filename", entity.filename},
                        {"headers", render_headers(entity, {})},
                        {"body", render_body(message, entity, part_id)},
                        {"parts", unless_empty(std::move(parts))}});
}

Value find_attachment(const Value& message, const mime::Entity& entity, std::string_view part_id, std::string_view id) {
  if (entity.is_attachment && attachment_id(message, part_id) == id) return render_bytes(*entity.bytes);
  for (std::size_t place = 0; place < entity.parts.size(); ++place) {
    Value found = find_attachment(message, entity.parts[place], child_id(part_id, place), id);
    if (!found.is_null()) return found;
  }
  return {};
}

Shelf shelf_for(const World& world, std::string_view mailbox, const Bounds& bounds) {
  if (!bounds.message_id.empty()) return message_id_shelf(world, mailbox, bounds.message_id);
  if (bounds.labels.empty()) return whole_shelf(world, mailbox);
  // `by::labels` goes from the rare to the common, and any other is taken for rarer still.
  const auto commonness = [](const std::string& label) {
    return is_listed(label, by::labels) ? by::labels.find(label) + 1 : 0;
  };
  return label_shelf(world, mailbox, *std::ranges::min_element(bounds.labels, {}, commonness));
}

}  // namespace

std::string sent_bytes(const Context& context, const Value& resource) {
  if (resource["classificationLabelValues"].size() > 0) throw unsupported("classification labels");
  if (auto media = uploaded(context)) {
    if (!media->type.starts_with("message/")) {
      throw failure(400, "badContent",
                    fmt::format("Media type '{}' is not supported. Valid media types: [message/*]", media->type));
    }
    if (!media->bytes.empty()) return std::move(media->bytes);
  }
  if (resource["raw"].is_null() || resource["raw"] == "") {
    throw invalid_argument("'raw' RFC822 payload message string or uploading message via /upload/* URL required");
  }
  auto bytes = decode_raw(resource["raw"]);
  if (!bytes) throw invalid("Invalid value at 'message.raw' (TYPE_BYTES), Base64 decoding failed");
  return std::move(*bytes);
}

std::string asked_thread(const Context& context, const Value& resource, const Value& mail) {
  const Value& id = resource["threadId"];
  if (id.is_null() || id == "") return {};
  own_thread(context, id.text());
  return thread_for(context.tx.world(), mailbox_of(context), mail, id.text());
}

void scrub_mail(const WireRequest& request, Call& call) {
  if (!call.name.starts_with("gmail.")) return;
  std::string scrubbed;
  try {
    const auto bytes = carried_by(call.args);
    if (!bytes) return;
    scrubbed = mime::rewrite(mime::parse(*bytes), request.scrub);
    if (scrubbed == *bytes) return;
  } catch (const Refusal&) {
    return;  // The handler refuses it, once the caller has been authorized.
  }
  const Value args = call.args;
  if (args["media"].is_object()) {
    call.args = args.with("media", Value::object({{"mimeType", args["media"]["mimeType"]}}).with(pack_bytes(scrubbed)));
  } else if (args["message"].is_object()) {
    call.args = args.with("message", args["message"].with("raw", to_base64url(scrubbed)));
  } else {
    call.args = args.with("raw", to_base64url(scrubbed));
  }
}

Value with_readable_mail(const World& world, const Call& call) {
  Value args = call.args.without("mail");
  try {
    const auto bytes = carried_by(args);
    if (!bytes) return args;
    std::vector<Member> readable;
    copy_members(readable, read_mail(world, *bytes),
                 {"to", "cc", "bcc", "recipients", "subject", "all_text", "is_external"});
    return args.with("mail", Value::object(std::move(readable)));
  } catch (const Refusal&) {
    return args;
  }
}

void check_modification(const Context& context) {
  check_label_change(context.tx.world(), mailbox_of(context), context.args);
  if (context.args["addLabelIds"].size() + context.args["removeLabelIds"].size() == 0) {
    throw invalid_argument("No label add or removes specified");
  }
}

Value reference_to(const Value& message) {
  return Value::object({{"id", message["id"]}, {"threadId", message["threadId"]}});
}

Value stub_of(const Value& message) {
  return reference_to(message).with("labelIds", only_if(message["labelIds"].size() > 0, message["labelIds"]));
}

Value render_message(const Context& context, const Value& message) {
  const std::string format = context.args["format"].is_null() ? "full" : to_lower(context.args["format"].text());
  const bool is_composers = message["is_draft"].is_true() && has_scope(context.actor, "gmail.compose");
  if ((format == "full" || format == "raw") && sees_only_metadata(context.actor) && !is_composers) {
    throw forbidden("Metadata scope doesn't allow format " + to_upper(format));
  }
  Value rendered = stub_of(message).with(Value::object({{"snippet", message["snippet"]},
                                                        {"sizeEstimate", message["sizeEstimate"]},
                                                        {"historyId", message["historyId"].number_text()},
                                                        {"internalDate", message["internalDate"].number_text()}}));
  if (format == "minimal") return rendered;
  const std::string source = source_of(message);
  if (format == "raw") return rendered.with("raw", to_padded_base64url(source));
  const mime::Entity entity = mime::parse(source);
  if (format == "full") return rendered.with("payload", render_part(message, entity, ""));
  const Value headers = render_headers(entity, context.args["metadataHeaders"]);
  return rendered.with("payload", Value::object({{"mimeType", entity.type}, {"headers", headers}}));
}

Value render_attachment(const Value& message, std::string_view id) {
  const std::string source = raw_of(message);
  Value found = find_attachment(message, mime::parse(source), "", id);
  if (found.is_null()) throw invalid_argument("Invalid attachment token");
  return found;
}

Value unless_empty(std::vector<Value> items) { return items.empty() ? Value() : Value::list(std::move(items)); }

Selection select_messages(const Context& context, const Value& label_ids) {
  const World& world = context.tx.world();
  Selection selection{.mailbox = mailbox_of(context)};
  const std::string_view text = context.args["q"].text();
  if (!text.empty() && sees_only_metadata(context.actor))
    throw forbidden("Metadata scope does not support 'q' parameter");
  Query query = parse_query(world, selection.mailbox, text);
  for (const Value& id : label_ids.items()) {
    if (!has_label(world, selection.mailbox, id.text())) throw invalid_argument("Invalid label: " + id.string());
    query.bounds.labels.push_back(id.string());
  }
  selection.shelf = shelf_for(world, selection.mailbox, query.bounds);
  selection.keys = {selection.shelf.key_at(query.bounds.from_millis),
                    selection.shelf.key_at(query.bounds.before_millis)};
  const bool takes_all = query.reaches_spam_and_trash || context.args["includeSpamTrash"].is_true() ||
                         label_ids.contains("SPAM") || label_ids.contains("TRASH");
  selection.matches = [label_ids, takes_all, matches = std::move(query.matches)](const Value& message) {
    const Value& own = message["labelIds"];
    return (takes_all || (!own.contains("SPAM") && !own.contains("TRASH"))) &&
           std::ranges::all_of(label_ids.items(), [&](const Value& id) { return own.contains(id); }) &&
           matches(message);
  };
  return selection;
}

Reply list_selected(const Context& context, std::string_view name, const Selection& selection,
                    const std::function<Value(const Value& message)>& render) {
  const World& world = context.tx.world();
  const Page page =
      read_page(context, name, selection.shelf.records,
                {.keys = selection.keys,
                 .limit = page_size(context, "maxResults", 100, 500),
                 .order = PageQuery::Order::descending,
                 .wanted = [&](const Value& record) { return selection.matches(shelved_message(world, record)); }});
  std::vector<Value> items;
  items.reserve(page.records.size());
  for (const Value& record : page.records) items.push_back(render(shelved_message(world, record)));
  const std::size_t estimate = page.next_key.empty() ? items.size() : std::max(usual_estimate, items.size() + 1);
  return Value::object({{name, unless_empty(std::move(items))},
                        {"nextPageToken", page_token(name, page.next_key)},
                        {"resultSizeEstimate", estimate}});
}

std::vector<rest::Input> and_list_inputs(std::vector<rest::Input> inputs) {
  using namespace rest::input;
  inputs.insert(inputs.end(), {text("q").about("A search, as in Gmail's search box"), flag("includeSpamTrash"),
                               integer("maxResults"), text("pageToken")});
  return inputs;
}

}  // namespace sandlot::google::gmail
