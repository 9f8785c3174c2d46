#include <pitlab/agents/network/safetensors.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/checksum.hpp>
#include <pitlab/core/system/parallel.hpp>
#include <pitlab/core/text/text.hpp>

#include <fmt/format.h>
#include <Eigen/Core>
#include <nlohmann/json.hpp>

#include <map>

namespace pitlab::internal {
namespace {

using Header = nlohmann::json;

constexpr std::size_t kLengthBytes = sizeof(std::uint64_t);

// Weights of 16 bits are as good as the quantised ones that play, and halve a large file.
constexpr std::size_t kMaxWeightsIn32Bits = 250'000;

struct Tensor {
  const char* name;
  std::vector<int> shape;
  std::size_t first;           // Where its elements begin in Weights::values.
  bool is_transposed = false;  // Whether they are there column by column.

  [[nodiscard]] std::size_t columns() const { return shape.size() > 1 ? shape[1] : 1; }
  [[nodiscard]] std::size_t size() const { return shape[0] * columns(); }

  // Calls visit(index in the file, index in Weights::values) for each element. A training writes
  // and reads a file for each generation, so a large tensor is shared among threads.
  template <class Visit>
  void for_each(Visit visit) const {
    const std::size_t rows = shape[0];
    const std::size_t width = columns();
    const std::size_t strip = size() > kMaxWeightsIn32Bits ? 32 : rows;
    parallel_for((rows - 1) / strip + 1, [&](std::size_t number, int /*thread*/) {
      const Visit own = visit;
      const std::size_t step = is_transposed ? rows : 1;
      for (std::size_t row = number * strip; row < std::min(rows, (number + 1) * strip); ++row) {
        const std::size_t start = first + (is_transposed ? row : row * width);
        for (std::size_t column = 0; column < width; ++column)
          own(row * width + column, start + column * step);
      }
    });
  }
};

std::vector<Tensor> tensors_of(const Weights& weights) {
  const int hidden = weights.hidden;
  std::vector<Tensor> tensors{
      {"hidden.weight", {hidden, weights.inputs.count}, 0, /*is_transposed=*/true},
      {"hidden.bias", {hidden}, weights.offset(weights.bias_row())},
      {"output.weight", {1, hidden}, weights.offset(weights.output_row(kValueOutput))},
      {"output.bias", {1}, weights.output_bias_offset() + kValueOutput}};
  if (weights.move_codes == 0) return tensors;
  const int first = policy_output(/*move=*/0, /*seat=*/0);
  const int logits = weights.outputs() - first;
  tensors.push_back({"policy.weight", {logits, hidden}, weights.offset(weights.output_row(first))});
  tensors.push_back({"policy.bias", {logits}, weights.output_bias_offset() + first});
  return tensors;
}

template <class T>
void append_tensor(const Tensor& tensor, const Weights& weights, std::string& data) {
  const std::size_t begin = data.size();
  data.resize(begin + tensor.size() * sizeof(T));
  tensor.for_each(
      [out = &data[begin], values = weights.values.data()](std::size_t at, std::size_t index) {
        const T number(values[index]);
        std::memcpy(out + at * sizeof(T), &number, sizeof(T));
      });
}

template <class T>
T number_at(std::string_view bytes, std::size_t index) {
  T number{};
  std::memcpy(static_cast<void*>(&number), &bytes[index * sizeof(T)], sizeof(T));
  return number;
}

const Header& required_entry(const Header& header, const char* name) {
  if (!header.contains(name)) throw InputError(fmt::format("it lacks {}", quote(name)));
  return header[name];
}

void read_tensor(const Header& entry, std::string_view data, const Tensor& tensor,
                 Weights& weights) {
  const auto fail = [&](const std::string& why) {
    throw InputError(fmt::format("its {} {}", tensor.name, why));
  };
  const std::string type = entry.at("dtype");
  if (type != "F16" && type != "F32" && type != "F64")
    fail("is of type " + quote(type) + ", not F16, F32 or F64");
  if (entry.at("shape") != Header(tensor.shape))
    fail("must have the shape " + Header(tensor.shape).dump());
  const std::array<std::uint64_t, 2> offsets = entry.at("data_offsets");
  if (offsets[1] > data.size()) fail("is cut short");
  const auto read_as = [&](auto zero) {
    if (offsets[0] > offsets[1] || offsets[1] - offsets[0] != tensor.size() * sizeof zero)
      fail("has more or fewer bytes than its shape needs");
    tensor.for_each([&, own = data.substr(offsets[0])](std::size_t at, std::size_t index) {
      const auto value = static_cast<double>(number_at<decltype(zero)>(own, at));
      if (!(std::abs(value) <= Weights::kMaxWeight))
        fail(fmt::format("holds {}, and weights must lie within ±{}", value, Weights::kMaxWeight));
      weights.values[index] = static_cast<float>(value);
    });
  };
  if (type == "F16") read_as(Eigen::half(0));
  if (type == "F32") read_as(0.0F);
  if (type == "F64") read_as(0.0);
}

int move_codes_in(const Header& header) {
  if (!header.contains("policy.weight")) return 0;
  const double rows = header["policy.weight"].at("shape").at(0);
  if (rows < 2 || rows > 2 * Weights::kMaxMoveCodes) {
    throw InputError(fmt::format("its policy.weight has {} rows, and must have 2 to {}", rows,
                                 2 * Weights::kMaxMoveCodes));
  }
  return static_cast<int>(rows) / 2;
}

void refuse_overlaps(const Header& header, const std::vector<Tensor>& tensors) {
  std::multimap<std::uint64_t, std::uint64_t> spans;
  for (const Tensor& tensor : tensors) {
    const Header& offsets = header[tensor.name]["data_offsets"];
    spans.emplace(offsets[0], offsets[1]);
  }
  std::uint64_t covered = 0;
  for (const auto& [begin, end] : spans) {
    if (begin < covered) throw InputError("its tensors overlap");
    covered = end;
  }
}

std::string checksum_for(const Weights& weights, std::string_view data) {
  return digest_of(weights.game + '\n' + weights.inputs.name + '\n' + digest_of(data));
}

// Another program that changes the weights may copy the metadata, checksum and all. It spells the
// header differently, so the checksum binds only a header that is still as pitlab wrote it.
void check_checksum(const Header& header, std::string_view header_text, const Weights& weights,
                    std::string_view data) {
  const Header& metadata = header["__metadata__"];
  if (!metadata.contains("checksum") || trim(header_text) != header.dump()) return;
  if (metadata["checksum"] == checksum_for(weights, data)) return;
  throw InputError(
      "it is damaged: it fails its checksum. If you changed it on purpose, remove `checksum` from "
      "its metadata");
}

const Header& required_metadata(const Header& header) {
  const auto found = header.find("__metadata__");
  if (found != header.end() && found->contains("game") && found->contains("inputs")) return *found;
  throw InputError(
      "its metadata lacks 'game' or 'inputs'. Save it with those of the network that it came from, "
      R"(as in save_file(tensors, path, metadata={"game": "kalah", "inputs": "kalah-1"}))");
}

}  // namespace

std::string write_safetensors(const Weights& weights) {
  Header header{{"__metadata__", {{"game", weights.game}, {"inputs", weights.inputs.name}}}};
  const bool is_large = weights.values.size() > kMaxWeightsIn32Bits;
  std::string data;
  for (const Tensor& tensor : tensors_of(weights)) {
    const std::size_t begin = data.size();
    (is_large ? append_tensor<Eigen::half> : append_tensor<float>)(tensor, weights, data);
    header[tensor.name] = {{"dtype", is_large ? "F16" : "F32"},
                           {"shape", tensor.shape},
                           {"data_offsets", {begin, data.size()}}};
  }
  header["__metadata__"]["checksum"] = checksum_for(weights, data);
  std::string text = header.dump();
  text.resize((text.size() + 7) / 8 * 8, ' ');  // Aligns the data for memory mapping.
  const std::uint64_t length = text.size();
  return std::string(reinterpret_cast<const char*>(&length), kLengthBytes) + text + data;
}

Weights read_safetensors(std::string_view bytes) try {
  const auto length = bytes.size() > kLengthBytes ? number_at<std::uint64_t>(bytes, 0) : 0;
  if (length == 0 || length > bytes.size() - kLengthBytes)
    throw InputError("it is not a safetensors file, or is cut short");
  // Nesting is limited because printing a header recurses.
  const auto refuse_deep = [](int depth, Header::parse_event_t /*event*/, Header& /*parsed*/) {
    if (depth > 3) throw InputError("its header is damaged");
    return true;
  };
  const std::string_view header_text = bytes.substr(kLengthBytes, length);
  const Header header = Header::parse(header_text, refuse_deep);
  const Header& metadata = required_metadata(header);
  const auto [hidden, inputs] =
      required_entry(header, "hidden.weight").at("shape").get<std::array<double, 2>>();
  if (hidden < 1 || hidden > Weights::kMaxHidden || inputs < 1 || inputs > Weights::kMaxInputs) {
    throw InputError(fmt::format("it has {} hidden units and {} inputs; the limits are {} and {}",
                                 hidden, inputs, Weights::kMaxHidden, Weights::kMaxInputs));
  }
  Weights weights(metadata["game"], {metadata["inputs"], static_cast<int>(inputs)},
                  static_cast<int>(hidden), move_codes_in(header));
  const std::vector<Tensor> tensors = tensors_of(weights);
  const std::string_view data = bytes.substr(kLengthBytes + length);
  for (const Tensor& tensor : tensors)
    read_tensor(required_entry(header, tensor.name), data, tensor, weights);
  if (header.size() > tensors.size() + 1)
    throw InputError("it has tensors beyond those of the layers `hidden`, `output` and `policy`");
  refuse_overlaps(header, tensors);
  check_checksum(header, header_text, weights, data);
  return weights;
} catch (const Header::exception&) {
  throw InputError("its header is damaged");
}

}  // namespace pitlab::internal
