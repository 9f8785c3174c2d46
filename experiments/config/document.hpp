// Internal. Parses hand-written JSON, which may have comments and trailing commas. Each value keeps
// its line and path, so that an error message can point to it.
#pragma once

#include <pitlab/core/errors.hpp>
#include <pitlab/core/options.hpp>
#include <pitlab/core/text/text.hpp>

#include <deque>
#include <optional>

namespace pitlab::internal {

class DocumentNode;

// Values are kept in one flat list, in pre-order, so that even a huge file takes little memory.
class Document {
 public:
  // A number, true and false are kUnquoted, and a string is kText.
  enum class Kind : std::uint8_t { kNull, kUnquoted, kText, kList, kObject };

  Document(std::string text, std::string source_name);
  [[nodiscard]] DocumentNode root() const;

 private:
  friend class DocumentNode;
  class Builder;

  struct Value {
    std::uint32_t key_offset;  // Into `strings_`. A scalar's text follows its key there.
    std::uint32_t size;        // The length of a scalar's text, or the number of children.
    std::uint32_t line;        // The line of the source text, counted from 1.
    std::uint32_t end;         // The index of the first later value that is not a descendant.
    std::uint16_t key_size;
    Kind kind;
  };

  std::string source_name_;
  std::string strings_;
  std::deque<Value> values_;
};

// Refers to one value of a Document, which must outlive it. Every failure throws InputError.
class DocumentNode {
 public:
  using Kind = Document::Kind;

  DocumentNode(const Document& document, std::uint32_t index)
      : document_(&document), index_(index) {}

  [[nodiscard]] Kind kind() const { return value().kind; }
  // The key as it was written, or "" if this value is not a member of an object.
  [[nodiscard]] std::string key() const;
  [[nodiscard]] std::string lower_key() const { return lower(key()); }
  // The file, line and path, such as "run.json:4: agents[1].depth".
  [[nodiscard]] std::string location() const;

  [[noreturn]] void fail(const std::string& reason) const {
    throw InputError(location() + ": " + reason);
  }

  // Returns read(), and prefixes this value's location to any InputError that it throws.
  template <class Read>
  auto locate_errors(const Read& read) const {
    try {
      return read();
    } catch (const InputError& error) {
      fail(error.what());
    }
  }

  // The text of a string, number or boolean, so "200" and 200 give the same result.
  [[nodiscard]] std::string scalar() const;
  // The scalar's canonical text as a value of `option`. Fails if the option does not take it.
  [[nodiscard]] std::string scalar(const Option& option) const;
  // The canonical text of the member that is named after `option`, or else the option's default.
  [[nodiscard]] std::string member_or_default(const Option& option) const;
  // Returns nothing unless this value is an object.
  [[nodiscard]] std::vector<DocumentNode> members() const;
  [[nodiscard]] std::optional<DocumentNode> find(std::string_view name) const;
  // Like find(), but fails if the member is missing, and suggests `example` as its value.
  [[nodiscard]] DocumentNode require(std::string_view name, std::string_view example) const;
  // Fails unless this value is an object whose keys are all among `names`.
  void allow_only(const std::vector<std::string>& names) const;
  // A value that is not a list counts as a list of one. Fails for an empty list, and for one
  // longer than `limit`, whose items the message calls `noun`.
  [[nodiscard]] std::vector<DocumentNode> items(std::size_t limit, std::string_view noun) const;

 private:
  [[nodiscard]] const Document::Value& value() const { return document_->values_[index_]; }
  [[nodiscard]] std::vector<DocumentNode> children() const;

  const Document* document_;
  std::uint32_t index_;
};

}  // namespace pitlab::internal
