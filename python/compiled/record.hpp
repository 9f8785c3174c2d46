// The defaults of a Python game that follow from the fields of its state: position text, a drawing,
// observations and a network's inputs.
#pragma once

#include <pitlab/core/capabilities/network_inputs.hpp>

#include "entry.hpp"

#include <span>

namespace pitlab::python {

// Such as "board=0,0,1/2,0,0 player=1". An array's last axis has commas, and the others slashes.
std::string record_text(std::span<const Field> fields, const std::byte* record);
// Throws InputError, which shows the `example`, unless the text gives every field once.
void parse_record(std::span<const Field> fields, std::string_view text, const std::string& example,
                  std::byte* record);
std::string draw_record(std::span<const Field> fields, const std::byte* record);

// Turns a record's numbers into a learner's inputs, by the range that each field has been seen in.
// A value beyond that range counts as its end.
class RecordEncoding {
 public:
  // A network that has the patterns of the field `board` needs no other inputs for that.
  RecordEncoding(std::vector<Field> fields, bool has_patterns);

  void widen_ranges(const std::byte* record);

  // A field of three or four values, such as a board, has a plane of zeros and ones for each value.
  // Any other is scaled to run from 0 to 1.
  void observe(const std::byte* record, std::vector<float>& values) const;

  // Each number has an input for each of its levels but the lowest, apart for each player to move.
  [[nodiscard]] internal::InputLayout input_layout() const;
  internal::Input* network_inputs(const std::byte* record, int seat, internal::Input* next) const;

 private:
  struct Range {
    double low;
    double high;

    [[nodiscard]] double share(double value) const;
    [[nodiscard]] int level(double value, int levels) const;
  };

  [[nodiscard]] int levels(std::size_t field) const;
  [[nodiscard]] int inputs_per_seat() const;

  std::vector<Field> fields_;
  std::vector<Range> ranges_;
  std::vector<std::size_t> input_fields_;  // The indices of those that a network has inputs for.
  double max_levels_;
};

}  // namespace pitlab::python
