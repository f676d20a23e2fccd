/* What compiled traces are written with. Follows the variant's members, and precedes the programs.
 *
 * -DFQB_STATIC_SLOTS=N makes a unit that needs no C library: it has room for N elements (a
 * program's own and its starts'), FQB_STATIC_WIDES unreduced values and FQB_STATIC_STARTS starts.
 */

#if defined(__clang__) || __GNUC__ < 8
#define FQB_OUTLINED static __attribute__((noinline))
#else
#define FQB_OUTLINED static __attribute__((noipa))
#endif

#ifndef FQB_UNIT_HAS_MUL_WIDE
#define fqb_wide fqb_no_wide
typedef char fqb_wide;
#endif

/* Compilers hoist, share and delete inlined work, which would favour inlined kernels over
 * libraries. So every result passes a barrier that costs no instruction. */
#define FQB_TOUCH(x) __asm__ volatile("" : "+m"(x))
#ifdef FQB_UNIT_HAS_PIN
#define FQB_PIN(x) fqb_pin(ctx, &(x))
#else
#define FQB_PIN(x) FQB_TOUCH(x)
#endif
#ifdef FQB_UNIT_HAS_PIN_WIDE
#define FQB_PIN_WIDE(x) fqb_pin_wide(ctx, &(x))
#else
#define FQB_PIN_WIDE(x) FQB_TOUCH(x)
#endif

#ifndef FQB_UNIT_HAS_COPY
#define fqb_copy(ctx, r, a) (*(r) = *(a))
#endif

#ifndef FQB_UNIT_HAS_CSWAP
#define fqb_cswap fqb_plain_cswap
#ifdef FQB_UNIT_HAS_PIN
FQB_INLINE void fqb_cswap(fqb_ctx *ctx, fqb_elt *a, fqb_elt *b, unsigned bit) {
  enum { WORDS = (sizeof(fqb_elt) + sizeof(size_t) - 1) / sizeof(size_t) };
  size_t x[WORDS] = {0}, y[WORDS] = {0}, mask = -(size_t)bit;
  (void)ctx;
  FQB_PIN_WORD(mask);
  __builtin_memcpy(x, (void *)a, sizeof *a);
  __builtin_memcpy(y, (void *)b, sizeof *b);
  for (int i = 0; i < WORDS; i++) {
    size_t difference = (x[i] ^ y[i]) & mask;
    x[i] ^= difference, y[i] ^= difference;
  }
  __builtin_memcpy((void *)a, x, sizeof *a);
  __builtin_memcpy((void *)b, y, sizeof *b);
}
#else
#define fqb_plain_cswap(ctx, a, b, bit)  \
  do {                                   \
    if (bit) {                           \
      fqb_copy(ctx, fqb_state.spare, a); \
      fqb_copy(ctx, a, b);               \
      fqb_copy(ctx, b, fqb_state.spare); \
    }                                    \
  } while (0)
#endif
#endif

typedef struct {
  void (*run)(const fqb_work *);
  const uint32_t *result_slots;
  uint32_t slots, wides, constants, inputs, results;
} fqb_program;

static struct {
  const fqb_field *field;
  const fqb_program *program;
  fqb_ctx *ctx;
  fqb_elt *slots, *spare, *pool;
  fqb_wide *wides;
#ifdef FQB_UNIT_FACTORS
  fqb_fixed *factors; /* One for each constant, and a spare. */
#endif
  const uint8_t **tapes;
  uint32_t starts;
} fqb_state;

#define FQB_UNUSED __attribute__((unused))
#define FQB_SLOT_PARAMETERS FQB_UNUSED fqb_ctx *ctx, FQB_UNUSED fqb_elt *s, FQB_UNUSED fqb_wide *w
#define FQB_PART_PARAMETERS FQB_SLOT_PARAMETERS, FQB_UNUSED const uint8_t *step

#define FQB_ENTER()                         \
  FQB_UNUSED fqb_ctx *ctx = fqb_state.ctx;  \
  FQB_UNUSED fqb_elt *s = fqb_state.slots;  \
  FQB_UNUSED fqb_wide *w = fqb_state.wides; \
  FQB_UNUSED const uint8_t *step = 0;       \
  uint32_t start = work->first, rounds = work->rounds

#define FQB_NEXT_START(inputs)                                              \
  FQB_UNUSED const fqb_elt *from = fqb_state.pool + (size_t)start * inputs; \
  FQB_UNUSED const uint8_t *tape = fqb_state.tapes[start];                  \
  if (++start == fqb_state.starts) start = 0

#define FQB_WORD(at) \
  ((uint32_t)(at)[0] | (uint32_t)(at)[1] << 8 | (uint32_t)(at)[2] << 16 | (uint32_t)(at)[3] << 24)
#if FQB_UNIT_LANES == 1
#define FQB_BIT(scalar, i) ((unsigned)((scalar)[(i) >> 3] >> ((i) & 7)) & 1)
#else
#define FQB_BIT(scalar, i) FQB_WORD((scalar) + 4 * (i))
#endif

#ifdef FQB_STATIC_SLOTS
#define FQB_PAUSE() ((void)0)
#define FQB_WAIT_FOR(x) ((void)0)
#else
static uint64_t fqb_fuel;
static const fqb_work *fqb_running;

static __attribute__((cold, noinline, unused)) void fqb_refuel(void) {
  fqb_fuel = fqb_running->stride;
  fqb_running->pause();
}
#define FQB_PAUSE() \
  if (__builtin_expect(!--fqb_fuel, 0)) fqb_refuel()

/* Makes the next start's address depend on x, so that short epochs cannot overlap. */
#define FQB_WAIT_FOR(x)                             \
  {                                                 \
    uint8_t byte;                                   \
    uint32_t zero = 0;                              \
    __builtin_memcpy(&byte, (const void *)&(x), 1); \
    FQB_PIN_WORD(zero);                             \
    start += byte & zero;                           \
  }
#endif
