#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "services/openapi/list/plan.hpp"

namespace sandlot::openapi::list {
namespace {

using Kind = Fact::Kind;
using schema::Type;

constexpr std::size_t max_depth = 4;
constexpr std::string_view link_words = "url uri href link links path urls";
constexpr std::string_view cursor_words = "cursor cursors token marker continuation after before key";
constexpr std::string_view neutral_words =
    "page pages paging pagination number num no index start starting ending at "
    "offset id results records x odata meta from";
constexpr std::string_view containers =
    "meta metadata responsemetadata paging pagination page pages pageinfo pageable "
    "links link cursor cursors info resultinfo summary pager list pagingmetadata";

struct Spelling {
  Kind kind;
  Relation relation;
  std::string_view names;
};

constexpr std::array<Spelling, 8> numbers{{
    {Kind::total, Relation::self,
     "total totalcount totalitems totalresults totalrecords totalelements totalentries totalsize totalrows totalhits "
     "itemstotal totalitemcount totalresultcount totalrecordcount totalnumber numfound numresults nbhits results "
     "totalobjects resultsizeestimate estimatedtotal"},
    {Kind::count, Relation::self, "count itemcount resultcount recordcount itemsonpage numberofelements returned"},
    {Kind::pages, Relation::self,
     "pages totalpages pagestotal pagecount numpages nbpages totalpagecount numberofpages"},
    {Kind::size, Relation::self,
     "size limit perpage pagesize pagelen pagelength maxresults itemsperpage resultsperpage hitsperpage pagelimit"},
    {Kind::page, Relation::self, "page pagenumber pagenum pageno pageindex currentpage number"},
    {Kind::offset, Relation::self, "offset start startat startindex skip"},
    {Kind::end, Relation::self, "end endindex"},
    {Kind::page, Relation::last, "lastpage"},
}};

constexpr std::array<Spelling, 7> flags{{
    {Kind::has_more, Relation::next,
     "hasmore more moreresults hasmoreresults hasmoreitems moreitems morerecords moreavailable truncated istruncated "
     "moreitemsincollection hasmorepages"},
    {Kind::exists, Relation::next, "hasnext hasnextpage nextpage next"},
    {Kind::exists, Relation::prev, "hasprev hasprevious haspreviouspage hasprevpage"},
    {Kind::is_missing, Relation::next, "islast islastpage last lastpage endofstream done"},
    {Kind::is_missing, Relation::prev, "isfirst isfirstpage first firstpage"},
    {Kind::id, Relation::first, "firstid"},
    {Kind::id, Relation::last, "lastid"},
}};

std::optional<Relation> relation_in(const Words& words) {
  if (has_any(words, "next")) return Relation::next;
  if (has_any(words, "prev previous before")) return Relation::prev;
  if (has_any(words, "after continuation")) return Relation::next;
  if (has_any(words, "first")) return Relation::first;
  if (has_any(words, "last")) return Relation::last;
  if (has_any(words, "self current")) return Relation::self;
  return std::nullopt;
}

bool is_about_paging(const std::string& word) {
  return is_listed(word, link_words) || is_listed(word, cursor_words) || is_listed(word, neutral_words) ||
         relation_in({word}).has_value();
}

/// What stands for a page that does not exist. A required member gets the emptiest value of its type.
std::optional<Value> nothing_for(const schema::Property& property) {
  const schema::Outline& outline = property.schema.outline();
  if (outline.nullable) return Value();
  if (!property.required) return std::nullopt;
  if (outline.type == Type::string) return "";
  return outline.type == Type::integer || outline.type == Type::number ? Value(0) : Value();
}

class FactFinder {
 public:
  FactFinder(const Listing& listing, const ListReply& reply) : listing_(listing), reply_(reply) {
    if (reply.response != nullptr && !reply.response->content.empty())
      example_ = reply.response->content.front().example;
  }

  std::vector<Fact> in_body() {
    std::vector<Fact> found;
    if (!reply_.items_path.empty()) search(reply_.body, found);
    const bool has_relative_uri = std::ranges::any_of(found, [](const Fact& fact) {
      return fact.kind == Kind::relative_link && squash(fact.path.back()).ends_with("uri");
    });
    for (Fact& fact : found) {
      if (has_relative_uri && fact.kind == Kind::link && squash(fact.path.back()).ends_with("uri"))
        fact.kind = Kind::relative_link;
    }
    for (Fact& fact : found) {
      // Only a link that clients follow is worth breaking a format for.
      const bool is_followed = fact.relation == Relation::next || fact.relation == Relation::prev;
      if (fact.kind == Kind::relative_link && !is_followed && fact.schema.outline().keywords["format"].text() == "uri")
        fact.kind = Kind::link;
    }
    return settle(std::move(found));
  }

  std::vector<Fact> in_headers() {
    std::vector<Fact> found;
    for (const ResponseHeader& header : reply_.response->headers) {
      Words words = words_of(header.name);
      std::erase_if(words, [](const std::string& word) { return is_listed(word, "x pagination paging"); });
      if (squash(words) == "link") continue;
      if (auto fact = classify(words, header.schema, true)) {
        fact->path = {header.name};
        fact->depth = 1;
        if (header.required) fact->otherwise = "";
        found.push_back(std::move(*fact));
      }
    }
    return settle(std::move(found));
  }

 private:
  /// A lone `count` is the total, and so is `size` where the page's size has another name.
  static std::vector<Fact> settle(std::vector<Fact> facts) {
    if (std::ranges::find(facts, Kind::total, &Fact::kind) != facts.end()) return facts;
    const bool has_two_sizes = std::ranges::count(facts, Kind::size, &Fact::kind) > 1;
    for (Fact& fact : facts) {
      const std::string name = squash(fact.path.back());
      const std::string_view prose = fact.schema.outline().keywords["description"].text();
      const bool is_of_all =
          mentions(prose, "total") || !mentions(prose, "this page|current page|returned|in this response");
      if ((fact.kind == Kind::count && name.ends_with("count") && is_of_all) || (name == "size" && has_two_sizes)) {
        fact.kind = Kind::total;
      }
    }
    return facts;
  }

  void search(const schema::Schema& schema, std::vector<Fact>& found) {
    for (const schema::Property* property : properties_of(schema)) {
      trail_.push_back(property);
      visit(*property, found);
      trail_.pop_back();
    }
  }

  void visit(const schema::Property& property, std::vector<Fact>& found) {
    Path path;
    for (const auto* step : trail_) path.push_back(step->name);
    if (path == reply_.items_path) return;
    const Words words = words_of(property.name);
    if (!properties_of(property.schema).empty()) {
      const bool holds_items =
          path.size() < reply_.items_path.size() && reply_.items_path[path.size() - 1] == path.back();
      const bool is_container = is_listed(squash(words), containers) || std::ranges::all_of(words, is_about_paging);
      if (path.size() < max_depth && (holds_items || is_container)) search(property.schema, found);
      return;
    }
    auto fact = classify(words, property.schema, false);
    if (!fact) return;
    fact->path = std::move(path);
    if (fact->kind == Kind::link && is_relative(*fact)) fact->kind = Kind::relative_link;
    fact->depth = trail_.size();
    for (std::size_t at = trail_.size() - 1; at-- > 0;) {
      const bool can_go = !trail_[at]->required || trail_[at]->schema.outline().nullable;
      if (can_go && relation_in(words_of(trail_[at]->name))) fact->depth = at + 1;
    }
    fact->otherwise = nothing_for(*trail_[fact->depth - 1]);
    found.push_back(std::move(*fact));
  }

  std::string_view example_of(const Fact& fact) const {
    const Value* example = &example_;
    for (const std::string& key : fact.path) example = &(*example)[key];
    return (example->is_string() ? *example : fact.schema.outline().keywords["example"]).text();
  }

  /// Clients put these after their base URL. A whole URL suits all others, however they resolve it.
  bool is_relative(const Fact& fact) const {
    const std::string name = squash(fact.path.back());
    return name.ends_with("path") || mentions(fact.schema.outline().keywords["description"].text(), "relative") ||
           (name.ends_with("uri") && example_of(fact).starts_with('/'));
  }

  /// The relation that an object around the property gives it, as in `next: {href}`.
  std::optional<Relation> outer_relation() const {
    for (std::size_t at = 0; at + 1 < trail_.size(); ++at) {
      if (const auto relation = relation_in(words_of(trail_[at]->name))) return relation;
    }
    return std::nullopt;
  }

  bool is_named_as(Purpose purpose, const std::string& name) const {
    return listing_.option(purpose) && squash(listing_.option(purpose)->name) == name;
  }

  std::optional<Fact> classify(const Words& words, const schema::Schema& schema, bool is_header) const {
    const schema::Outline& outline = schema.outline();
    const std::string name = squash(words);
    if (outline.type == Type::array) {
      const bool is_links = name == "links" && outline.items.outline().property("href") != nullptr;
      return is_links ? std::optional(Fact{.kind = Kind::links, .schema = schema}) : std::nullopt;
    }
    if (words.empty() || outline.type == Type::object) return std::nullopt;
    const auto outer = outer_relation();
    const bool is_cursor = is_named_as(Purpose::cursor, name) && !listing_.cursor_is_offset;
    const bool may_be_flag = outline.type == Type::boolean || outline.type == Type::any || is_header;
    for (const Spelling& flag : flags) {
      const bool suits =
          outline.type == Type::boolean || (may_be_flag && name.starts_with("has")) || flag.kind == Kind::id;
      if (suits && is_listed(name, flag.names))
        return Fact{.kind = flag.kind, .relation = flag.relation, .schema = schema};
    }
    if (outline.type == Type::boolean) return std::nullopt;
    for (const Spelling& number : numbers) {
      const bool is_text = outline.type == Type::string && !is_header;
      if (is_cursor || !is_listed(name, number.names) || (is_text && number.relation != Relation::self)) continue;
      return Fact{.kind = number.kind, .relation = outer.value_or(number.relation), .schema = schema};
    }
    return classify_lead(words, schema, is_cursor);
  }

  /// A link, a cursor or a number that leads to a page.
  std::optional<Fact> classify_lead(const Words& words, const schema::Schema& schema, bool is_cursor) const {
    if (squash(words) == "endcursor") return Fact{.kind = Kind::cursor, .relation = Relation::next, .schema = schema};
    if (squash(words) == "startcursor") return Fact{.kind = Kind::cursor, .relation = Relation::prev, .schema = schema};
    const Words others = [&] {
      Words rest = words;
      std::erase_if(rest, is_about_paging);
      return rest;
    }();
    auto relation = outer_relation() ? outer_relation() : relation_in(words);
    // "nextBatchToken" has a word of its own, but "last_modified" is no page.
    if (!is_cursor && !others.empty() &&
        !(relation == Relation::next && has_any(words, "token cursor marker url link"))) {
      return std::nullopt;
    }
    const Kind kind = is_cursor ? Kind::cursor : lead_kind(words, schema.outline());
    if (!relation && (is_cursor || has_any(words, "cursor token marker"))) relation = Relation::next;
    if (!relation && is_listed(squash(words), "url uri href")) relation = Relation::self;
    const bool is_fixed = !schema.outline().choices.empty() || schema.outline().keywords.find("pattern") != nullptr;
    if (!relation || (relation == Relation::self && is_fixed)) return std::nullopt;
    return Fact{.kind = kind, .relation = *relation, .schema = schema};
  }

  Kind lead_kind(const Words& words, const schema::Outline& outline) const {
    if (has_any(words, link_words)) return Kind::link;
    if (has_any(words, cursor_words)) return Kind::cursor;
    const Kind number = listing_.option(Purpose::page) && !has_any(words, "offset start") ? Kind::page : Kind::offset;
    const bool has_number = listing_.option(Purpose::page) || listing_.option(Purpose::offset);
    if (outline.type == Type::integer || outline.type == Type::number) return has_number ? number : Kind::cursor;
    const std::string_view prose = outline.keywords["description"].text();
    const std::string_view example = outline.keywords["example"].text();
    const std::string outer = trail_.size() > 1 ? squash(trail_[trail_.size() - 2]->name) : "";
    if (outline.keywords["format"].text().starts_with("ur") || is_listed(outer, link_words) ||
        example.starts_with("http") || example.starts_with('/') || mentions(prose, "url|uri |link ")) {
      return Kind::link;
    }
    if (is_listed(outer, cursor_words) || mentions(prose, "cursor|token")) return Kind::cursor;
    if (has_number && (trail_.empty() || has_any(words, "offset start number"))) return number;
    return listing_.has_cursor() && !has_number && squash(words) != "self" ? Kind::cursor : Kind::link;
  }

  const Listing& listing_;
  const ListReply& reply_;
  Value example_;
  std::vector<const schema::Property*> trail_;  ///< From the body to the property in hand; empty for a header
};

}  // namespace

void infer_facts(Listing& listing, const ListReply& reply) {
  FactFinder finder(listing, reply);
  listing.envelope = finder.in_body();
  listing.sends_link_header = reply.items_path.empty();
  if (reply.response == nullptr) return;
  listing.headers = finder.in_headers();
  for (const ResponseHeader& header : reply.response->headers) {
    listing.sends_link_header |= equals_ignoring_case(header.name, "link");
  }
}

}  // namespace sandlot::openapi::list
