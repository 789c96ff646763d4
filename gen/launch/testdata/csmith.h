// Stands in for Csmith's header, which needs a C library. It is the same for the
// host and for the GPU, apart from where the checksum goes.
#include <float.h>
#include <limits.h>
#include <stdint.h>

// Csmith's own arithmetic without undefined behaviour, and what it asks for.
#define STATIC static
#define FUNC_NAME(name) (safe_##name)
#define UNDEFINED(fallback) (fallback)
#define LOG_INDEX
#define LOG_EXEC
#define fabsf __builtin_fabsf
#define fabs __builtin_fabs
#include <csmith/safe_math.h>

static uint32_t crc32_context = 1;

// Any hash will do, so long as every bit of every value counts.
static void mix(uint64_t value) {
  uint64_t product = (value + crc32_context) * 0x9e3779b97f4a7c15;
  crc32_context = product ^ product >> 32;
}

#define transparent_crc(value, name, print) mix(value)
#define crc32_gentab()
#define platform_main_begin()

#ifdef __AMDGCN__
#define printf(...)
#define main program
static uint32_t *result;
#define platform_main_end(checksum, print) (*result = (checksum))

int program(void);

__attribute__((amdgpu_kernel)) void entry(uint32_t *checksum) {
  result = checksum;
  program();
}
#else
int printf(const char *, ...);
#define platform_main_end(checksum, print) printf("%u", (uint32_t)(checksum))
#endif
