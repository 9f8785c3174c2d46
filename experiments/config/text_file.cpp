#include <pitlab/core/errors.hpp>
#include <pitlab/core/text/text.hpp>
#include <pitlab/experiments/config/text_file.hpp>

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>

namespace pitlab::internal {
namespace {

using namespace std::string_view_literals;

// A file is UTF-8 unless its byte-order mark says otherwise.
const char* encoding_of(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe\0\0"sv)) return "UTF-32LE";
  if (bytes.starts_with("\0\0\xfe\xff"sv)) return "UTF-32BE";
  if (bytes.starts_with("\xff\xfe")) return "UTF-16LE";
  if (bytes.starts_with("\xfe\xff")) return "UTF-16BE";
  return "UTF-8";
}

std::string to_utf8(std::string bytes, const std::string& name) {
  std::string text(2 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  const char* encoding = encoding_of(bytes);
  iconv_t converter = iconv_open("UTF-8", encoding);
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  text.resize(text.size() - out_left);
  if (in_left > 0 || text.find('\0') != std::string::npos) {
    const auto good = std::string_view(text).substr(0, text.find('\0'));
    throw InputError(fmt::format("{}:{}: this is not {} text; save the file as UTF-8", name,
                                 std::ranges::count(good, '\n') + 1, encoding));
  }
  return text;
}

// Unifies line ends, drops byte-order and DOS end-of-file marks, and replaces no-break spaces.
std::string normalize_white_space(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kReplacements{
      {{"\r\n", "\n"}, {"\r", "\n"}, {"\xef\xbb\xbf", ""}, {"\x1a", ""}, {"\xc2\xa0", " "}}};
  std::string plain;
  while (!text.empty()) {
    const auto* found = std::ranges::find_if(
        kReplacements, [&](const auto& pair) { return text.starts_with(pair.first); });
    const bool replaced = found != kReplacements.end();
    plain += replaced ? found->second : text.substr(0, 1);
    text.remove_prefix(replaced ? found->first.size() : 1);
  }
  return plain;
}

}  // namespace

std::string read_text_file(const std::filesystem::path& path, std::size_t max_megabytes) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  std::array<char, 65536> chunk{};
  while (file) {
    file.read(chunk.data(), chunk.size());
    bytes.append(chunk.data(), file.gcount());
    if (bytes.size() > max_megabytes << 20)
      throw InputError(
          fmt::format("{} is larger than the limit of {} MB", path.string(), max_megabytes));
  }
  if (!file.eof())
    throw InputError(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  return normalize_white_space(to_utf8(std::move(bytes), path.string()));
}

std::filesystem::path resolve_path(const std::filesystem::path& folder, std::string_view text) {
  std::string name(trim(text));
  std::ranges::replace(name, '\\', '/');
  return folder / name;
}

}  // namespace pitlab::internal
