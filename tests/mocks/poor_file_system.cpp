// Preloaded, it makes every disk like a cluster's worst: without locks, hard links or shared memory
// maps. With $MOCK_HOST set, the process also seems to run on that host.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>

#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

namespace {

int fail_with(int error) {
  errno = error;
  return -1;
}

template <class Function>
Function* original(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

// The names in the program are those given to asm, so that these need not match the system's
// headers.
#pragma GCC visibility push(default)
int mock_flock(int descriptor, int operation) asm("flock");
int mock_link(const char* from, const char* to) asm("link");
int mock_fcntl(int descriptor, int command, ...) asm("fcntl");
int mock_fcntl64(int descriptor, int command, ...) asm("fcntl64") __attribute__((alias("fcntl")));
void* mock_mmap(void* at, size_t size, int protection, int flags, int descriptor,
                off_t offset) asm("mmap");
void* mock_mmap64(void* at, size_t size, int protection, int flags, int descriptor,
                  off_t offset) asm("mmap64") __attribute__((alias("mmap")));
int mock_gethostname(char* name, size_t size) asm("gethostname");
#pragma GCC visibility pop

int mock_flock(int /*descriptor*/, int /*operation*/) { return fail_with(ENOSYS); }
int mock_link(const char* /*from*/, const char* /*to*/) { return fail_with(EPERM); }

int mock_fcntl(int descriptor, int command, ...) {
  for (const int locking : {F_GETLK, F_SETLK, F_SETLKW, F_OFD_GETLK, F_OFD_SETLK, F_OFD_SETLKW}) {
    if (command == locking) return fail_with(ENOLCK);
  }
  std::va_list rest;
  va_start(rest, command);
  void* argument = va_arg(rest, void*);
  va_end(rest);
  return original<int(int, int, ...)>("fcntl")(descriptor, command, argument);
}

void* mock_mmap(void* at, size_t size, int protection, int flags, int descriptor, off_t offset) {
  if (descriptor < 0 || (flags & MAP_SHARED) == 0)
    return original<decltype(mock_mmap)>("mmap")(at, size, protection, flags, descriptor, offset);
  fail_with(ENODEV);
  return MAP_FAILED;  // NOLINT(performance-no-int-to-ptr): the system's constant.
}

int mock_gethostname(char* name, size_t size) {
  const char* host = std::getenv("MOCK_HOST");
  std::snprintf(name, size, "%s", host != nullptr ? host : "first");
  return 0;
}
