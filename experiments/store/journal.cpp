#include <pitlab/core/system/files.hpp>
#include <pitlab/core/system/interrupt.hpp>
#include <pitlab/experiments/store/journal.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

namespace pitlab::internal {

Journal::Journal(std::filesystem::path path)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0 && errno != ENOENT && errno != ENOTDIR)
    throw std::system_error(errno, std::generic_category(), "cannot read " + path_.string());
}

Journal::~Journal() { close(descriptor_); }

std::uint64_t Journal::Header::computed_checksum() const {
  return checksum_of({reinterpret_cast<const char*>(this), offsetof(Header, checksum)}, 0);
}

bool Journal::read_at(std::uint64_t offset, void* bytes, std::size_t count) const {
  const ssize_t found = pread(descriptor_, bytes, count, static_cast<off_t>(offset));
  if (found < 0)
    throw std::system_error(errno, std::generic_category(), "cannot read " + path_.string());
  return std::cmp_equal(found, count);
}

std::optional<Journal::Header> Journal::read_frame(std::uint64_t offset,
                                                   std::string& content) const {
  Header header{};
  if (descriptor_ < 0 || !read_at(offset, &header, sizeof header)) return {};
  if (header.checksum == header.computed_checksum()) {
    content.resize(header.content_bytes);
    if (!read_at(offset + sizeof header, content.data(), content.size())) return {};
    if (header.content_checksum == checksum_of(content, 0)) return header;
  }
  throw Damage(path_, fmt::format("it fails its checksum after byte {}", offset));
}

void Journal::add_frame(const Header& header) {
  auto& frames = frames_.at(header.series);
  frames.insert(std::ranges::upper_bound(frames, header.begin, {}, &Frame::begin),
                {header.begin, header.end, bytes_});
  bytes_ += sizeof header + header.content_bytes;
}

void Journal::load(std::uint64_t token) {
  token_ = token;
  // The end is fixed now, because a run may append faster than this reads.
  const off_t end = lseek(descriptor_, 0, SEEK_END);
  try {
    std::string content;
    while (std::cmp_less(bytes_, end)) {
      throw_if_stopped();
      const auto header = read_frame(bytes_, content);
      if (!header || header->token != token) return;
      add_frame(*header);
    }
  } catch (const Damage& found) {
    damage_ = found;
  }
}

Batch Journal::read(const Frame& frame) const {
  Batch batch{frame.begin, frame.end};
  if (!read_frame(frame.offset, batch.bytes)) throw Damage(path_, "it has been cut short");
  return batch;
}

void Journal::append(Series series, const Batch& batch) {
  if (descriptor_ < 0)
    descriptor_ = open(path_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor_ < 0) fail_to_write(path_);
  Header header{token_,
                static_cast<std::uint64_t>(series),
                batch.begin,
                batch.end,
                batch.bytes.size(),
                checksum_of(batch.bytes, 0),
                0};
  header.checksum = header.computed_checksum();
  const std::string frame =
      std::string(reinterpret_cast<const char*>(&header), sizeof header) + batch.bytes;
  for (std::size_t done = 0; done < frame.size();) {
    const ssize_t written =
        pwrite(descriptor_, &frame[done], frame.size() - done, static_cast<off_t>(bytes_ + done));
    if (written < 0 && errno != EINTR) fail_to_write(path_);
    done += std::max<ssize_t>(written, 0);
  }
  add_frame(header);
}

}  // namespace pitlab::internal
