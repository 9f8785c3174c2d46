#include <pitlab/agents/solvers/table_cache.hpp>
#include <pitlab/core/errors.hpp>
#include <pitlab/core/system/files.hpp>

#include <gtest/gtest.h>

#include <list>

#include "support/system.hpp"

namespace pitlab::test {
namespace {

class TableCache : public testing::Test {
 protected:
  static constexpr std::size_t kSize = 1003;  // Not a whole number of words.

  // Returns whether the table has the right bytes. Builds are counted in a file, across processes.
  bool load(const std::string& name = "sample") {
    const auto table = internal::cached_table(name, kSize, [&](internal::TableBytes& bytes) {
      std::ofstream(marks_ / "builds", std::ios::app) << '#';
      // The pause lets other threads and processes ask for the table during the build.
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      for (std::size_t i = 0; i < kSize; ++i) bytes[i] = i % 251;
    });
    for (std::size_t i = 0; i < kSize; ++i) {
      if ((*table)[i] != i % 251) return false;
    }
    return true;
  }

  // A new process has no table in memory.
  bool load_in_new_process(const std::string& name = "sample") {
    return ForkedProcess([&] { return load(name); }).succeeded();
  }

  std::size_t builds() const { return read_file(marks_ / "builds").size(); }

  static std::filesystem::path file_of(const std::string& name) {
    for (const auto& entry : std::filesystem::directory_iterator(internal::table_folder())) {
      const auto& path = entry.path();
      if (path.filename().string().starts_with(name) && path.extension() == ".table") return path;
    }
    throw std::runtime_error(name + " was not saved");
  }

 private:
  EmptyCache cache_;
  TemporaryFolder marks_;
};

TEST_F(TableCache, ADamagedFileIsRebuiltOnce) {
  ASSERT_TRUE(load_in_new_process());
  const std::string good = read_file(file_of("sample"));
  std::vector<std::string> damaged{"", good.substr(0, 10), good.substr(0, good.size() - 1)};
  for (const std::size_t at : {std::size_t{0}, std::size_t{17}, kSize / 2, good.size() - 1}) {
    damaged.emplace_back(good)[at] ^= 1;
  }
  for (const std::string& bytes : damaged) {
    const std::size_t before = builds();
    internal::replace_file(file_of("sample"), bytes);
    EXPECT_TRUE(load_in_new_process());
    EXPECT_TRUE(load_in_new_process());
    EXPECT_EQ(builds(), before + 1);
    EXPECT_EQ(read_file(file_of("sample")), good);
  }
}

TEST_F(TableCache, AnotherTablesFileIsNotTrusted) {
  ASSERT_TRUE(load_in_new_process("one") && load_in_new_process("two"));
  internal::replace_file(file_of("two"), read_file(file_of("one")));
  EXPECT_TRUE(load_in_new_process("two"));
  EXPECT_EQ(builds(), 3U);
}

TEST_F(TableCache, ProcessesThatAskAtOnceBuildOnce) {
  std::list<ForkedProcess> processes;
  for (int i = 0; i < 4; ++i) processes.emplace_back([&] { return load(); });
  for (auto& process : processes) EXPECT_TRUE(process.succeeded());
  EXPECT_EQ(builds(), 1U);
}

TEST_F(TableCache, ThreadsThatAskAtOnceBuildOnce) {
  std::thread other([&] { EXPECT_TRUE(load()); });
  EXPECT_TRUE(load());
  other.join();
  EXPECT_EQ(builds(), 1U);
}

TEST_F(TableCache, AnInterruptedBuildLeavesNoTable) {
  const auto interrupt = [](internal::TableBytes& /*bytes*/) { throw Interrupted(); };
  EXPECT_THROW(internal::cached_table("sample", kSize, interrupt), Interrupted);
  EXPECT_TRUE(load());
  EXPECT_EQ(builds(), 1U);
}

TEST_F(TableCache, AnUnwritableFolderOnlyCostsTime) {
  // Permissions do not stop root, but nobody can make a folder inside a file.
  internal::replace_file(internal::table_folder() / "file", "");
  const ScopedVariable inside_a_file("PITLAB_CACHE", internal::table_folder() / "file" / "cache");
  EXPECT_TRUE(load_in_new_process());
  EXPECT_TRUE(load());
  EXPECT_TRUE(load());
  EXPECT_EQ(builds(), 2U);
}

TEST(TableFolder, FollowsTheEnvironment) {
  const ScopedVariable home("HOME", "home");
  const ScopedVariable no_own("PITLAB_CACHE", "");
  const ScopedVariable no_xdg("XDG_CACHE_HOME", "");
  EXPECT_EQ(internal::table_folder(), "home/.cache/pitlab");
  const ScopedVariable xdg("XDG_CACHE_HOME", "xdg");
  EXPECT_EQ(internal::table_folder(), "xdg/pitlab");
  const ScopedVariable own("PITLAB_CACHE", "own");
  EXPECT_EQ(internal::table_folder(), "own");
}

}  // namespace
}  // namespace pitlab::test
