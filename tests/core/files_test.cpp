#include <pitlab/core/system/cores.hpp>
#include <pitlab/core/system/file_lock.hpp>
#include <pitlab/core/system/files.hpp>

#include <gmock/gmock.h>

#include "support/errors.hpp"
#include "support/system.hpp"

namespace pitlab::test {
namespace {

using internal::AtomicFile;
using internal::FileLock;

std::ptrdiff_t files_in(const TemporaryFolder& folder) {
  return std::distance(std::filesystem::directory_iterator(folder.path()), {});
}

TEST(AtomicFile, ChangesNothingUntilItIsCommitted) {
  const TemporaryFolder folder;
  internal::replace_file(folder / "a", "old");
  AtomicFile(folder / "a").write("abandoned");
  EXPECT_EQ(files_in(folder), 1);

  const std::string large(1 << 20, 'x');
  AtomicFile file(folder / "a");
  file.write(large);
  EXPECT_EQ(read_file(folder / "a"), "old");
  file.commit();
  EXPECT_TRUE(read_file(folder / "a") == large);
  EXPECT_EQ(files_in(folder), 1);
}

TEST(AtomicFile, NamesThePathThatItCannotWrite) {
  const TemporaryFolder folder;
  std::filesystem::create_directory(folder / "taken");
  for (const char* name : {"missing/a", "taken"}) {
    EXPECT_THAT(error_of<std::system_error>([&] { internal::replace_file(folder / name, "x"); }),
                testing::HasSubstr(name));
  }
  EXPECT_EQ(files_in(folder), 1);
}

TEST(AtomicFile, ADeadWritersDraftIsReplaced) {
  const TemporaryFolder folder;
  std::ofstream(internal::draft_of(folder / "a")) << "half of an older file";
  internal::replace_file(folder / "a", "new");
  EXPECT_EQ(read_file(folder / "a"), "new");
  EXPECT_EQ(files_in(folder), 1);
}

TEST(FileLock, HasOneHolderAtATime) {
  const TemporaryFolder folder;
  FileLock second(folder / "lock");
  {
    FileLock first(folder / "lock");
    EXPECT_TRUE(first.try_lock());
    EXPECT_FALSE(second.try_lock());
  }
  EXPECT_TRUE(second.try_lock());
}

TEST(FileLock, IsReleasedWhenItsProcessIsKilled) {
  const TemporaryFolder folder;
  ForkedProcess holder([&] {
    FileLock lock(folder / "lock");
    if (lock.try_lock()) internal::replace_file(folder / "ready", "");
    return pause() == 0;
  });
  ASSERT_TRUE(eventually([&] { return exists(folder / "ready"); }));
  FileLock lock(folder / "lock");
  EXPECT_FALSE(lock.try_lock());
  holder.kill();
  EXPECT_TRUE(lock.try_lock());
}

TEST(FileLock, AHolderOnAnotherHostIsJudgedByItsHeartbeat) {
  const TemporaryFolder folder;
  const auto beat = [&](int count) {
    internal::replace_file(folder / "lock", "elsewhere\n1\n2\n3\n" + std::to_string(count));
  };
  beat(0);
  {
    const std::jthread other_host([&](const std::stop_token& stop) {
      for (int count = 1; !stop.stop_requested();
           std::this_thread::sleep_for(std::chrono::milliseconds(1)))
        beat(count++);
    });
    EXPECT_FALSE(FileLock(folder / "lock").try_lock());
  }
  FileLock lock(folder / "lock", std::chrono::milliseconds(5));
  EXPECT_TRUE(lock.try_lock());
  EXPECT_TRUE(lock.held());
  beat(0);
  EXPECT_FALSE(lock.held());
}

TEST(Cores, AQuotaIsTheLeastOfAControlGroupAndItsAncestors) {
  const TemporaryFolder groups;
  const auto quota = [&] { return internal::cpu_quota(groups / "membership", groups.path()); };
  std::filesystem::create_directories(groups / "job/step");
  internal::replace_file(groups / "membership", "0::/job/step\n");
  internal::replace_file(groups / "job/step/cpu.max", "max 100000\n");
  EXPECT_EQ(quota(), std::nullopt);
  internal::replace_file(groups / "job/cpu.max", "250000 100000\n");
  EXPECT_EQ(quota(), 3);
  internal::replace_file(groups / "job/step/cpu.max", "50000 100000\n");
  EXPECT_EQ(quota(), 1);
}

TEST(Cores, TheMemoryQuotaIsTheLeastOfAGroupAndItsAncestors) {
  for (const bool version_2 : {true, false}) {
    const internal::TemporaryFolder groups;
    const auto root = version_2 ? groups.path() : groups / "memory";
    const char* name = version_2 ? "memory.max" : "memory.limit_in_bytes";
    const auto quota = [&] { return internal::memory_quota(groups / "membership", groups.path()); };
    std::filesystem::create_directories(root / "job/step");
    internal::replace_file(groups / "membership",
                           version_2 ? "0::/job/step\n" : "5:cpu:/other\n4:memory:/job/step\n");
    EXPECT_EQ(quota(), std::nullopt);
    internal::replace_file(root / "job/step" / name, version_2 ? "max\n" : "9223372036854771712\n");
    internal::replace_file(root / "job" / name, "4000000000\n");
    EXPECT_EQ(quota(), 4'000'000'000U);
  }
}

}  // namespace
}  // namespace pitlab::test
