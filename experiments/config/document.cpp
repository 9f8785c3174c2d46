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

// Just past the string or comment that starts here; `at` itself if none does.
std::size_t end_of_string_or_comment(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at);
  if (rest.starts_with("//") || rest.starts_with('#'))
    return std::min(text.find('\n', at), text.size());
  if (const auto end = rest.starts_with("/*") ? text.find("*/", at + 2) : std::string::npos;
      end != std::string::npos) {
    return end + 2;
  }
  if (!rest.starts_with('"')) return at;
  for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
  return at + 1;
}

// Spaces take their place, so that lines and columns stay as they were.
void blank_comments_and_trailing_commas(std::string& text) {
  std::size_t last = std::string::npos;  // The last character that matters.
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

class Document::Builder final : public Json::json_sax_t {
 public:
  Builder(Document& document, std::string text)
      : document_(document),
        curly_quotes_(text.find("\u201c") != std::string::npos),
        text_(text),
        stream_(std::move(text)) {}

  void build() { Json::sax_parse(stream_, this); }

  bool null() override { return add(Kind::kNull); }
  bool boolean(bool value) override { return add(Kind::kBare, value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override {
    return add(Kind::kBare, std::to_string(value));
  }
  bool number_unsigned(number_unsigned_t value) override {
    return add(Kind::kBare, std::to_string(value));
  }
  bool number_float(number_float_t /*value*/, const string_t& text) override {
    return add(Kind::kBare, text);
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
    if (key.size() > kMaxKeyBytes) {
      throw InputError(
          fmt::format("{}: a key is longer than the limit of {} bytes", here(), kMaxKeyBytes));
    }
    if (!open_.back().keys.insert(lower(trim(key))).second) {
      throw InputError(fmt::format("{}: the key {} is given twice", here(), quote(key)));
    }
    if (open_.back().keys.size() > kMaxMembers)
      throw InputError(
          fmt::format("{}: an object has more keys than the limit of {}", here(), kMaxMembers));
    key_ = trim(key);
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::string_view message = error.what();
    const auto reason =
        message.substr(message.find(message.find(": ") == std::string::npos ? "] " : ": ") + 2);
    throw InputError(
        fmt::format("{}: this is not JSON: {}{}", here(), reason.substr(0, 200),
                    curly_quotes_ ? ". Use straight quotes (\"), not curly ones" : ""));
  }

 private:
  struct Open {
    std::size_t index;
    std::set<std::string> keys;
  };

  // The parser has read up to one character past the token.
  std::uint32_t line() {
    const std::size_t read =
        text_.size() - std::max<std::streamsize>(stream_.rdbuf()->in_avail(), 0);
    for (; counted_ + 1 < read; ++counted_) line_ += text_[counted_] == '\n' ? 1 : 0;
    return line_;
  }

  std::string here() { return fmt::format("{}:{}", document_.source_name_, line()); }

  bool add(Kind kind, const std::string& text = {}) {
    throw_if_stopped();
    auto& values = document_.values_;
    if (!open_.empty()) ++values[open_.back().index].size;
    if (kind == Kind::kList || kind == Kind::kObject) open_.push_back({values.size(), {}});
    if (open_.size() > kMaxNesting)
      throw InputError(fmt::format("{}: nested deeper than the limit of {}", here(), kMaxNesting));
    values.push_back({static_cast<std::uint32_t>(document_.words_.size()),
                      static_cast<std::uint32_t>(text.size()), line(),
                      static_cast<std::uint32_t>(values.size() + 1),
                      static_cast<std::uint16_t>(key_.size()), kind});
    document_.words_ += std::exchange(key_, {}) + text;
    return true;
  }

  Document& document_;
  bool curly_quotes_;
  std::string text_;
  std::istringstream stream_;
  std::size_t counted_ = 0;
  std::uint32_t line_ = 1;
  std::vector<Open> open_;
  std::string key_;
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
  return document_->words_.substr(value().key_at, value().key_size);
}
std::string DocumentNode::name() const { return lower(key()); }

std::string DocumentNode::place() const {
  std::string path;
  for (DocumentNode node = document_->root(); node.index_ != index_;) {
    const bool in_list = node.kind() == Kind::kList;
    int item = 0;
    for (++node.index_; node.value().end <= index_; ++item) node.index_ = node.value().end;
    path += in_list ? fmt::format("[{}]", item) : (path.empty() ? "" : ".") + node.key();
  }
  if (path.empty()) return document_->source_name_;
  return fmt::format("{}:{}: {}", document_->source_name_, value().line, path);
}

std::string DocumentNode::scalar() const {
  if (kind() != Kind::kBare && kind() != Kind::kText)
    fail("this must be a single value: text, a number, true or false");
  return document_->words_.substr(value().key_at + value().key_size, value().size);
}

std::string DocumentNode::scalar(const Option& option) const {
  return blame([&, text = scalar()] { return option.canonical(text); });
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
    if (member.name() == name) return member;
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
    fail("this must be an object, {...}, with keys among " +
         fmt::to_string(fmt::join(names, ", ")));
  for (const DocumentNode& member : members()) {
    if (std::ranges::count(names, member.name()) == 0)
      member.fail(unknown_name("key", member.key(), names));
  }
}

std::vector<DocumentNode> DocumentNode::items(std::size_t most, std::string_view things) const {
  if (kind() != Kind::kList) return {*this};
  if (value().size == 0) fail("the list is empty");
  if (value().size > most) fail(fmt::format("the limit is {} {}", most, things));
  return children();
}

}  // namespace pitlab::internal
