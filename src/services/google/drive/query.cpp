#include "services/google/drive/query.hpp"

#include <algorithm>
#include <compare>
#include <cstdint>
#include <utility>

#include "base/text.hpp"
#include "services/common/search_query.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/drive/render.hpp"

namespace sandlot::google::drive {
namespace {

using Endings = TextPattern::Endings;

constexpr std::size_t max_depth = 100;
constexpr std::size_t max_tokens = 10000;

[[noreturn]] void refuse() { throw invalid("Invalid Value", "q"); }

struct Token {
  enum class Kind : std::uint8_t { end, word, string, sign };

  Kind kind = Kind::end;
  std::string text;
};

/// Each takes one token off the front.
Token read_string(std::string_view& rest) {
  Token token{Token::Kind::string};
  for (std::size_t place = 1; place < rest.size(); ++place) {
    if (rest[place] == rest.front()) {
      rest.remove_prefix(place + 1);
      return token;
    }
    if (rest[place] == '\\') {
      ++place;
      if (place == rest.size() || std::string_view("\\'\"").find(rest[place]) == std::string_view::npos) refuse();
    }
    token.text += rest[place];
  }
  refuse();
}

Token read_token(std::string_view& rest) {
  if (rest.front() == '\'' || rest.front() == '"') return read_string(rest);
  std::size_t length = 0;
  while (length < rest.size() && (is_ascii_letter(rest[length]) || rest[length] == '.')) ++length;
  const Token::Kind kind = length > 0 ? Token::Kind::word : Token::Kind::sign;
  if (length == 0) length = is_listed(rest.substr(0, 2), "!= <= >=") ? std::min<std::size_t>(2, rest.size()) : 1;
  Token token{kind, std::string(rest.substr(0, length))};
  rest.remove_prefix(length);
  return token;
}

/// Every word must be there, in any order. Those between double quotes must follow one another.
Test has_words(std::string_view field, std::string_view wanted, Endings endings) {
  Terms terms(wanted, endings, words_of);
  if (terms.empty()) {
    return [field, signs = std::string(wanted)](const Value& file) {
      return file[field].text().find(signs) != std::string_view::npos;
    };
  }
  return [field, terms = std::move(terms)](const Value& file) { return terms.are_in(file[field].text()); };
}

bool holds(std::string_view sign, std::strong_ordering order) {
  if (std::is_eq(order)) return is_listed(sign, "= <= >=");
  return sign == "!=" || sign.starts_with(std::is_lt(order) ? '<' : '>');
}

std::string_view visibility_of(const World& world, const Value& file) {
  if (!file["is_public"].is_true() && file["domains"].size() == 0) return "limited";
  const std::string_view widest = file["is_public"].is_true() ? "anyone" : "domain";
  const bool can_find = std::ranges::any_of(grants_on(world, file), [&](const Grant& grant) {
    return grant.permission["type"].text() == widest && grant.permission["allowFileDiscovery"].is_true();
  });
  if (widest == "anyone") return can_find ? "anyoneCanFind" : "anyoneWithLink";
  return can_find ? "domainCanFind" : "domainWithLink";
}

class Parser {
 public:
  Parser(const Session& session, std::string_view query) : session_(session) {
    for (std::string_view text = trim(query); !text.empty(); text = trim(text)) {
      if (tokens_.size() == max_tokens) throw invalid("The query is too complex.", "q");
      tokens_.push_back(read_token(text));
    }
    tokens_.emplace_back();
    require_short_query(query);
  }

  Query run() && {
    if (peek().kind == Token::Kind::end) return {[](const Value&) { return true; }};
    query_.matches = read_any(0);
    if (peek().kind != Token::Kind::end) refuse();
    return std::move(query_);
  }

 private:
  const Token& peek() const { return tokens_[next_]; }

  /// A keyword in any case, or a sign.
  bool take(std::string_view text) {
    if (peek().kind == Token::Kind::string || !equals_ignoring_case(peek().text, text)) return false;
    ++next_;
    return true;
  }

  void expect(std::string_view text) {
    if (!take(text)) refuse();
  }

  std::string expect(Token::Kind kind) {
    if (peek().kind != kind) refuse();
    return tokens_[next_++].text;
  }

  Test read_any(std::size_t depth) {
    const Bounds before = query_.bounds;
    std::vector<Test> tests{read_all(depth)};
    while (take("or")) tests.push_back(read_all(depth));
    if (tests.size() > 1) query_.bounds = before;
    return any_of(std::move(tests));
  }

  Test read_all(std::size_t depth) {
    std::vector<Test> tests{read_one(depth)};
    while (take("and")) tests.push_back(read_one(depth));
    return all_of(std::move(tests));
  }

  /// What a negated test asks for bounds nothing.
  Test negated(const std::function<Test()>& read) {
    const Bounds before = query_.bounds;
    Test test = read();
    query_.bounds = before;
    return std::not_fn(std::move(test));
  }

  Test read_one(std::size_t depth) {
    if (depth > max_depth) throw invalid("The query is too complex.", "q");
    if (take("not")) return negated([&] { return read_one(depth + 1); });
    if (take("(")) {
      Test inner = read_any(depth + 1);
      expect(")");
      return inner;
    }
    if (peek().kind != Token::Kind::string) return read_term(expect(Token::Kind::word));
    const std::string item = expect(Token::Kind::string);
    expect("in");
    return membership(item, expect(Token::Kind::word));
  }

  Test read_term(const std::string& term) {
    if (is_listed(term, "trashed starred sharedWithMe")) return read_flag(term);
    if (is_listed(term, "modifiedTime createdTime viewedByMeTime")) return read_time(term);
    if (is_listed(term, "properties appProperties")) return read_property(term);
    if (term.starts_with("labels")) throw unsupported("Drive's labels");
    if (take("contains")) return containing(term, expect(Token::Kind::string));
    // Drive takes `parents = 'ID'` and `parents in 'ID'`, though it does not document them.
    if (term == "parents" && (take("=") || take("in"))) return membership(expect(Token::Kind::string), term);
    if (take("!=")) return negated([&] { return equal_to(term, expect(Token::Kind::string)); });
    expect("=");
    return equal_to(term, expect(Token::Kind::string));
  }

  Test read_flag(const std::string& term) {
    bool wanted = !take("!=");
    if (!wanted || take("=")) {
      if (take("false")) {
        wanted = !wanted;
      } else {
        expect("true");
      }
    }
    return [&session = session_, term, wanted](const Value& file) {
      if (term == "starred") return file["starred_by"].contains(session.me.email) == wanted;
      return (term == "trashed" ? file["trashed"].is_true() : !shared_with_me(session, file).is_null()) == wanted;
    };
  }

  Test read_time(const std::string& term) {
    const std::string sign = expect(Token::Kind::sign);
    const std::string text = expect(Token::Kind::string);
    const auto limit = parse_time(text) ? parse_time(text) : parse_time(text + "Z");
    if (!limit || !is_listed(sign, "= != < <= > >=")) refuse();
    return [&session = session_, term, sign, limit](const Value& file) {
      const auto time =
          parse_time((term == "viewedByMeTime" ? file["viewed_times"][session.me.email] : file[term]).text());
      return time && holds(sign, unix_micros(*time) <=> unix_micros(*limit));
    };
  }

  Test read_property(const std::string& term) {
    expect("has");
    expect("{");
    Value pair = Value::object();
    for (const bool is_first : {true, false}) {
      if (!is_first) expect("and");
      const std::string part = expect(Token::Kind::word);
      expect("=");
      pair = pair.with(part, expect(Token::Kind::string));
    }
    expect("}");
    if (pair["key"].is_null() || pair["value"].is_null()) refuse();
    return [term, pair](const Value& file) { return file[term][pair["key"].text()] == pair["value"]; };
  }

  Test containing(const std::string& term, const std::string& text) {
    if (term == "name") return has_words("name", text, Endings::open);
    if (term == "mimeType") {
      return [text](const Value& file) { return file["mimeType"].text().find(text) != std::string_view::npos; };
    }
    if (term != "fullText") refuse();
    query_.has_full_text = true;
    return has_words("all_text", text, Endings::exact);
  }

  Test equal_to(const std::string& term, const std::string& text) {
    if (term == "name") {
      query_.bounds.name = text;
      return [text](const Value& file) { return equals_ignoring_case(file["name"].text(), text); };
    }
    if (term == "mimeType") return [text](const Value& file) { return file["mimeType"].text() == text; };
    if (term == "shortcutDetails.targetId") return [text](const Value& file) { return file["target_id"] == text; };
    if (term != "visibility" || !is_listed(text, "anyoneCanFind anyoneWithLink domainCanFind domainWithLink limited")) {
      refuse();
    }
    query_.has_visibility = true;
    return [&session = session_, text](const Value& file) { return visibility_of(session.world(), file) == text; };
  }

  Test membership(const std::string& item, const std::string& term) {
    if (term == "labels") throw unsupported("Drive's labels");
    if (term == "parents") {
      const auto folder = find_file(session_, item);
      if (!folder && session_.world().find(files(), item).is_null()) throw file_not_found("");
      const std::string id = folder ? folder->file["id"].string() : item;
      query_.folders.push_back(id);
      query_.bounds.parent = id;
      return [id](const Value& file) { return parent_id(file) == id; };
    }
    if (!is_listed(term, "owners writers readers")) refuse();
    const std::string email = item == "me" ? session_.me.email : to_lower(item);
    if (email.find('@') == std::string::npos) refuse();
    if (term == "owners") return [email](const Value& file) { return file["owner"].text() == email; };
    return [term, email](const Value& file) { return file[term].contains(email); };
  }

  const Session& session_;
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  Query query_;
};

}  // namespace

Query parse_query(const Session& session, std::string_view text) { return Parser(session, text).run(); }

}  // namespace sandlot::google::drive
