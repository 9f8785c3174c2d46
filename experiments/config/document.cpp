#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/experiments/config/document.hpp>
#include <pitlab/experiments/json/json.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <sstream>

namespace pitlab::internal {
namespace {

constexpr std::size_t kMaxNesting = 16;
constexpr std::size_t kMaxKeyBytes = 256;
constexpr std::size_t kMaxMembers = 10000;

// Returns the offset just past the string or comment that starts at `at`, or `at` if none does.
std::size_t end_of_string_or_comment(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at);
  if (rest.starts_with("//") || rest.starts_with('#'))
    return std::min(text.find('\n', at), text.size());
  if (rest.starts_with("/*")) {
    const std::size_t end = text.find("*/", at + 2);
    return end == std::string::npos ? at : end + 2;
  }
  if (!rest.starts_with('"')) return at;
  ++at;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
  return at + 1;
}

// Overwrites comments and trailing commas with spaces, so that lines and columns do not shift.
void blank_comments_and_trailing_commas(std::string& text) {
  std::size_t last = std::string::npos;  // The last offset outside comments and white space.
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = end_of_string_or_comment(text, at);
    const char c = text[at];
    if (end > at && c != '"') {
      for (; at < end; ++at) text[at] = text[at] == '\n' ? '\n' : ' ';
      continue;
    }
    if ((c == ']' || c == '}') && last != std::string::npos && text[last] == ',') text[last] = ' ';
    if (c != ' ' && c != '\n' && c != '\t') last = at;
    at = std::max(end, at + 1);
  }
}

}  // namespace

// Fills a Document from the events of nlohmann's SAX parser.
class Document::Builder final : public Json::json_sax_t {
 public:
  Builder(Document& document, std::string text)
      : document_(document),
        has_curly_quotes_(text.find("\u201c") != std::string::npos),
        text_(text),
        stream_(std::move(text)) {}

  void build() { Json::sax_parse(stream_, this); }

  bool null() override { return add(Kind::kNull); }
  bool boolean(bool value) override { return add(Kind::kUnquoted, value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override {
    return add(Kind::kUnquoted, std::to_string(value));
  }
  bool number_unsigned(number_unsigned_t value) override {
    return add(Kind::kUnquoted, std::to_string(value));
  }
  bool number_float(number_float_t /*value*/, const string_t& text) override {
    return add(Kind::kUnquoted, text);
  }
  bool string(string_t& value) override { return add(Kind::kText, value); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return add(Kind::kObject); }
  bool start_array(std::size_t /*size*/) override { return add(Kind::kList); }
  bool end_array() override { return end_object(); }

  bool end_object() override {
    document_.values_[open_.back().index].end =
        static_cast<std::uint32_t>(document_.values_.size());
    open_.pop_back();
    return true;
  }

  bool key(string_t& key) override {
    if (key.size() > kMaxKeyBytes)
      fail(fmt::format("a key is longer than the limit of {} bytes", kMaxKeyBytes));
    const bool is_new = open_.back().keys.insert(lower(trim(key))).second;
    if (!is_new) fail(fmt::format("the key {} is given twice", quote(key)));
    if (open_.back().keys.size() > kMaxMembers)
      fail(fmt::format("an object has more keys than the limit of {}", kMaxMembers));
    key_ = trim(key);
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    // The reason follows nlohmann's prefix, "[json.exception.ID] " and any "parse error at X: ".
    const std::string_view message = error.what();
    const auto reason =
        message.substr(message.find(message.find(": ") == std::string::npos ? "] " : ": ") + 2);
    fail(fmt::format("this is not JSON: {}{}", reason.substr(0, 200),
                     has_curly_quotes_ ? ". Use straight quotes (\"), not curly ones" : ""));
  }

 private:
  struct OpenContainer {
    std::size_t index;
    std::set<std::string> keys;
  };

  // The line of the current token. The parser has read up to one character past that token.
  std::uint32_t line() {
    const std::size_t read =
        text_.size() - std::max<std::streamsize>(stream_.rdbuf()->in_avail(), 0);
    for (; counted_ + 1 < read; ++counted_) line_ += text_[counted_] == '\n' ? 1 : 0;
    return line_;
  }

  [[noreturn]] void fail(const std::string& reason) {
    throw InputError(fmt::format("{}:{}: {}", document_.source_name_, line(), reason));
  }

  // Returns true, which tells the parser to go on.
  bool add(Kind kind, const std::string& text = {}) {
    throw_if_stopped();
    auto& values = document_.values_;
    if (!open_.empty()) ++values[open_.back().index].size;
    if (kind == Kind::kList || kind == Kind::kObject) open_.push_back({values.size(), {}});
    if (open_.size() > kMaxNesting)
      fail(fmt::format("nested deeper than the limit of {}", kMaxNesting));
    values.push_back({static_cast<std::uint32_t>(document_.strings_.size()),
                      static_cast<std::uint32_t>(text.size()), line(),
                      static_cast<std::uint32_t>(values.size() + 1),
                      static_cast<std::uint16_t>(key_.size()), kind});
    document_.strings_ += key_ + text;
    key_.clear();
    return true;
  }

  Document& document_;
  bool has_curly_quotes_;
  std::string text_;
  std::istringstream stream_;
  std::size_t counted_ = 0;  // The bytes of `text_` whose line breaks `line_` has counted.
  std::uint32_t line_ = 1;
  std::vector<OpenContainer> open_;  // The lists and objects not yet closed, outermost first.
  std::string key_;                  // The key of the next value.
};

Document::Document(std::string text, std::string source_name)
    : source_name_(std::move(source_name)) {
  blank_comments_and_trailing_commas(text);
  if (trim(text).empty())
    throw InputError(source_name_ + " is empty; `pitlab init` writes a starter config");
  Builder(*this, std::move(text)).build();
}

DocumentNode Document::root() const { return {*this, 0}; }

std::string DocumentNode::key() const {
  return document_->strings_.substr(value().key_offset, value().key_size);
}

std::string DocumentNode::location() const {
  std::string path;
  for (DocumentNode node = document_->root(); node.index_ != index_;) {
    const bool in_list = node.kind() == Kind::kList;
    int item = 0;
    ++node.index_;  // Go to the first child, then skip the children that end before this value.
    for (; node.value().end <= index_; ++item) node.index_ = node.value().end;
    path += in_list ? fmt::format("[{}]", item) : (path.empty() ? "" : ".") + node.key();
  }
  if (path.empty()) return document_->source_name_;
  return fmt::format("{}:{}: {}", document_->source_name_, value().line, path);
}

std::string DocumentNode::scalar() const {
  if (kind() != Kind::kUnquoted && kind() != Kind::kText)
    fail("this must be a single value: text, a number, true or false");
  return document_->strings_.substr(value().key_offset + value().key_size, value().size);
}

std::string DocumentNode::scalar(const Option& option) const {
  return locate_errors([&, text = scalar()] { return option.canonical(text); });
}

std::string DocumentNode::member_or_default(const Option& option) const {
  const auto member = find(option.name);
  return member ? member->scalar(option) : option.default_value;
}

std::vector<DocumentNode> DocumentNode::children() const {
  std::vector<DocumentNode> nodes;
  nodes.reserve(value().size);
  for (std::uint32_t at = index_ + 1; at < value().end; at = nodes.back().value().end)
    nodes.emplace_back(*document_, at);
  return nodes;
}

std::vector<DocumentNode> DocumentNode::members() const {
  return kind() == Kind::kObject ? children() : std::vector<DocumentNode>();
}

std::optional<DocumentNode> DocumentNode::find(std::string_view name) const {
  for (const DocumentNode& member : members()) {
    if (member.lower_key() == name) return member;
  }
  return {};
}

DocumentNode DocumentNode::require(std::string_view name, std::string_view example) const {
  const auto found = find(name);
  if (!found)
    fail(fmt::format(R"(the key '{0}' is missing; for example, "{0}": {1})", name, example));
  return *found;
}

void DocumentNode::allow_only(const std::vector<std::string>& names) const {
  if (kind() != Kind::kObject)
    fail(
        fmt::format("this must be an object, {{...}}, with keys among {}", fmt::join(names, ", ")));
  for (const DocumentNode& member : members()) {
    if (std::ranges::count(names, member.lower_key()) == 0)
      member.fail(unknown_name("key", member.key(), names));
  }
}

std::vector<DocumentNode> DocumentNode::items(std::size_t limit, std::string_view noun) const {
  if (kind() != Kind::kList) return {*this};
  if (value().size == 0) fail("the list is empty");
  if (value().size > limit) fail(fmt::format("the limit is {} {}", limit, noun));
  return children();
}

}  // namespace pitlab::internal
