// Internal. JSON as people write it, with comments and trailing commas. Every value knows where it
// stands, so that an error can say.
#pragma once

#include <pitlab/core/errors.hpp>
#include <pitlab/core/options.hpp>

#include <deque>
#include <optional>

namespace pitlab::internal {

class DocumentNode;

// Values lie in one flat list, so that a large file takes little memory before it is refused.
class Document {
 public:
  enum class Kind : std::uint8_t { kNull, kBare, kText, kList, kObject };  // Bare: not in quotes.

  Document(std::string text, std::string source_name);
  [[nodiscard]] DocumentNode root() const;

 private:
  friend class DocumentNode;
  class Builder;

  struct Value {
    std::uint32_t key_at;  // In `words_`, where a scalar's text follows it.
    std::uint32_t size;    // Of that text, or the number of members.
    std::uint32_t line;
    std::uint32_t end;  // The next value that is not within this one.
    std::uint16_t key_size;
    Kind kind;
  };

  std::string source_name_;
  std::string words_;
  std::deque<Value> values_;
};

class DocumentNode {
 public:
  using Kind = Document::Kind;

  DocumentNode(const Document& document, std::uint32_t index)
      : document_(&document), index_(index) {}

  [[nodiscard]] Kind kind() const { return value().kind; }
  // As written, if this is a member of an object; and in lower case.
  [[nodiscard]] std::string key() const;
  [[nodiscard]] std::string name() const;
  // Such as "run.json:4: agents[1].depth".
  [[nodiscard]] std::string place() const;

  [[noreturn]] void fail(const std::string& reason) const {
    throw InputError(place() + ": " + reason);
  }

  // Calls `read`, and puts this place before any InputError from it.
  template <class Read>
  auto blame(Read read) const {
    try {
      return read();
    } catch (const InputError& error) {
      fail(error.what());
    }
  }

  // "200" and 200 are alike.
  [[nodiscard]] std::string scalar() const;
  // The same, as a value of the option and in its one spelling.
  [[nodiscard]] std::string scalar(const Option& option) const;
  // An object's; anything else has none.
  [[nodiscard]] std::vector<DocumentNode> members() const;
  [[nodiscard]] std::optional<DocumentNode> find(std::string_view name) const;
  [[nodiscard]] DocumentNode require(std::string_view name, std::string_view example) const;
  // Fails unless this is an object with no other keys.
  void allow_only(const std::vector<std::string>& names) const;
  // A list's, which may be at most so many `things`. Anything else is a list of one.
  [[nodiscard]] std::vector<DocumentNode> items(std::size_t most, std::string_view things) const;

 private:
  [[nodiscard]] const Document::Value& value() const { return document_->values_[index_]; }
  [[nodiscard]] std::vector<DocumentNode> children() const;

  const Document* document_;
  std::uint32_t index_;
};

}  // namespace pitlab::internal
