// Internal. What a run has stored since run.sqlite was last replaced: checksummed frames, which are
// only ever appended. A reader sees the frames that were complete when it called `load`.
#pragma once

#include <pitlab/experiments/store/batch.hpp>
#include <pitlab/experiments/store/record.hpp>

#include <deque>

namespace pitlab::internal {

inline constexpr std::string_view kJournalName = "run.sqlite-recent";

class Journal {
 public:
  // One Batch in the file: its range of ids, and its position in bytes.
  struct Frame {
    std::int64_t begin;
    std::int64_t end;
    std::uint64_t offset;
  };

  // Only opens the file, if there is one. Do this before opening the archive: a journal that has
  // been replaced meanwhile then adds nothing that the archive lacks.
  explicit Journal(std::filesystem::path path);
  ~Journal();
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;

  // Finds the frames that continue the archive (run.sqlite) whose content has the hash `token`.
  void load(std::uint64_t token);
  // The frames of a series, in order of id.
  [[nodiscard]] const std::deque<Frame>& frames(Series series) const {
    return frames_[static_cast<int>(series)];
  }
  [[nodiscard]] Batch read(const Frame& frame) const;
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }
  // Set if a frame fails its checksum. A frame that a kill cut short does not count.
  [[nodiscard]] const std::optional<Damage>& damage() const { return damage_; }

  // Only the run's writer may call this, and only if the file did not exist when it was opened.
  void append(Series series, const Batch& batch);

 private:
  struct Header {
    std::uint64_t token;
    std::uint64_t series;
    std::int64_t begin;
    std::int64_t end;
    std::uint64_t content_bytes;
    std::uint64_t content_checksum;
    std::uint64_t checksum;

    [[nodiscard]] std::uint64_t computed_checksum() const;
  };

  // Returns nothing at the end of the file. Throws Damage.
  std::optional<Header> read_frame(std::uint64_t offset, std::string& content) const;
  // Returns false if the file ends too soon.
  bool read_at(std::uint64_t offset, void* bytes, std::size_t count) const;
  void add_frame(const Header& header);

  std::filesystem::path path_;
  int descriptor_;
  std::uint64_t token_ = 0;
  std::uint64_t bytes_ = 0;  // The bytes in all the complete frames.
  std::array<std::deque<Frame>, 2> frames_;
  std::optional<Damage> damage_;
};

}  // namespace pitlab::internal
