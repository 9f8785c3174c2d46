#include <pitlab/agents/network/safetensors.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/checksum.hpp>
#include <pitlab/core/text/text.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <map>

namespace pitlab::internal {
namespace {

using Header = nlohmann::json;

constexpr std::size_t kLengthBytes = sizeof(std::uint64_t);

struct Tensor {
  const char* name;
  std::vector<int> shape;
  std::vector<std::size_t> indices;  // Where each element is in Weights::values.
};

std::vector<Tensor> tensors_of(const Weights& weights) {
  std::vector<Tensor> tensors{{"hidden.weight", {weights.hidden, weights.inputs.count}, {}},
                              {"hidden.bias", {weights.hidden}, {}},
                              {"output.weight", {1, weights.hidden}, {}},
                              {"output.bias", {1}, {weights.output_bias_offset()}}};
  for (int unit = 0; unit < weights.hidden; ++unit) {
    for (int input = 0; input < weights.inputs.count; ++input)
      tensors[0].indices.push_back(weights.input_offset(input) + unit);
    tensors[1].indices.push_back(weights.bias_offset() + unit);
    tensors[2].indices.push_back(weights.output_offset() + unit);
  }
  return tensors;
}

template <class T>
T number_at(std::string_view bytes, std::size_t index) {
  T number{};
  std::memcpy(&number, &bytes[index * sizeof(T)], sizeof(T));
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
  if (type != "F32" && type != "F64") fail("is of type " + quote(type) + ", not F32 or F64");
  if (entry.at("shape") != Header(tensor.shape))
    fail("must have the shape " + Header(tensor.shape).dump());
  const std::array<std::uint64_t, 2> offsets = entry.at("data_offsets");
  if (offsets[1] > data.size()) fail("is cut short");
  if (offsets[0] > offsets[1] ||
      offsets[1] - offsets[0] != tensor.indices.size() * (type == "F32" ? 4 : 8))
    fail("has more or fewer bytes than its shape needs");
  data.remove_prefix(offsets[0]);
  for (std::size_t i = 0; i < tensor.indices.size(); ++i) {
    const double value = type == "F32" ? number_at<float>(data, i) : number_at<double>(data, i);
    if (!(std::abs(value) <= Weights::kMaxWeight))
      fail(fmt::format("holds {}, and weights must lie within ±{}", value, Weights::kMaxWeight));
    weights.values[tensor.indices[i]] = static_cast<float>(value);
  }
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
  std::string data;
  for (const Tensor& tensor : tensors_of(weights)) {
    const std::size_t begin = data.size();
    for (const std::size_t index : tensor.indices)
      data.append(reinterpret_cast<const char*>(&weights.values[index]), sizeof(float));
    header[tensor.name] = {
        {"dtype", "F32"}, {"shape", tensor.shape}, {"data_offsets", {begin, data.size()}}};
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
                  static_cast<int>(hidden));
  const std::vector<Tensor> tensors = tensors_of(weights);
  const std::string_view data = bytes.substr(kLengthBytes + length);
  for (const Tensor& tensor : tensors)
    read_tensor(required_entry(header, tensor.name), data, tensor, weights);
  if (header.size() > tensors.size() + 1)
    throw InputError("it has tensors beyond those of the layers `hidden` and `output`");
  refuse_overlaps(header, tensors);
  check_checksum(header, header_text, weights, data);
  return weights;
} catch (const Header::exception&) {
  throw InputError("its header is damaged");
}

}  // namespace pitlab::internal
