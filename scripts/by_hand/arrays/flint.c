#include <flint/fmpz.h>
#include <flint/fmpz_mod.h>
#include <flint/gr.h>
#include <flint/gr_mat.h>
#include <flint/gr_poly.h>
#include <flint/gr_vec.h>
#include <flint/mpn_mod.h>
#include <flint/nmod.h>
#include <flint/nmod_mat.h>
#include <flint/nmod_poly.h>
#include <flint/nmod_vec.h>
#if FLINT_HAVE_FFT_SMALL
#include <flint/fft_small.h>
#endif

#include "timer.h"

static flint_rand_t state;
static fmpz_t p;
static volatile ulong sink;

static gr_ptr random_vector(slong n, gr_ctx_t ring) {
  gr_ptr vector = gr_heap_init_vec(n, ring);
  fmpz_t x = {0};
  for (slong i = 0; i < n; i++) {
    fmpz_randm(x, state, p);
    GR_MUST_SUCCEED(gr_set_fmpz(GR_ENTRY(vector, i, ring->sizeof_elem), x, ring));
  }
  return vector;
}

static void on_words(char **argv, slong n) {
  gr_ctx_t ring;
  gr_ctx_init_nmod(ring, fmpz_get_ui(p));
  nmod_t mod = NMOD_CTX(ring);
  slong count = TASK("matmul") ? n * n : n;
  ulong *a = random_vector(count, ring), *b = random_vector(count, ring);
  ulong *c = _nmod_vec_init(2 * n);
  if (TASK("dot")) {
    dot_params_t params = _nmod_vec_dot_params(n, mod);
    TIME("_nmod_vec_dot", sink = _nmod_vec_dot(a, b, n, mod, params));
  }
  if (TASK("polymul")) {
    TIME("_nmod_poly_mul", _nmod_poly_mul(c, a, n, b, n, mod));
    if (n <= 256) TIME("_nmod_poly_mul_classical", _nmod_poly_mul_classical(c, a, n, b, n, mod));
    TIME("_nmod_poly_mul_KS2", _nmod_poly_mul_KS2(c, a, n, b, n, mod));
    TIME("_nmod_poly_mul_KS4", _nmod_poly_mul_KS4(c, a, n, b, n, mod));
#if FLINT_HAVE_FFT_SMALL
    TIME("_nmod_poly_mul_mid_default_mpn_ctx",
         _nmod_poly_mul_mid_default_mpn_ctx(c, 0, 2 * n - 1, a, n, b, n, mod));
#endif
  }
#if FLINT_HAVE_FFT_SMALL
  if (TASK("ntt") && fft_small_mulmod_satisfies_bounds(mod.n)) {
    sd_fft_ctx_t plan;
    sd_fft_ctx_init_prime(plan, mod.n);
    double *data = flint_aligned_alloc(4096, n_round_up(8 * n, 4096));
    for (slong i = 0; i < n; i++) data[i] = a[i];
    TIME("sd_fft_trunc", sd_fft_trunc(plan, data, n_clog2(n), n, n));
  }
#endif
  if (TASK("matmul")) {
    nmod_mat_t A, B, C;
    nmod_mat_init(A, n, n, mod.n);
    nmod_mat_init(B, n, n, mod.n);
    nmod_mat_init(C, n, n, mod.n);
    _nmod_vec_set(A->entries, a, count);
    _nmod_vec_set(B->entries, b, count);
    TIME("nmod_mat_mul", nmod_mat_mul(C, A, B));
    TIME("nmod_mat_mul_classical", nmod_mat_mul_classical(C, A, B));
    TIME("nmod_mat_mul_strassen", nmod_mat_mul_strassen(C, A, B));
    if (nmod_mat_mul_blas(C, A, B)) TIME("nmod_mat_mul_blas", nmod_mat_mul_blas(C, A, B));
  }
}

/* A routine that answers GR_UNABLE has done nothing. */
#define TIME_ABLE(routine, ...)                           \
  if (routine(__VA_ARGS__, ring) == GR_SUCCESS) {         \
    char name[99];                                        \
    snprintf(name, sizeof name, #routine " on %s", kind); \
    TIME(name, sink = routine(__VA_ARGS__, ring));        \
  }

static void on_ring(char **argv, slong n, gr_ctx_t ring, const char *kind) {
  slong count = TASK("matmul") ? n * n : n;
  gr_ptr a = random_vector(count, ring), b = random_vector(count, ring);
  gr_ptr c = gr_heap_init_vec(2 * n, ring);
  int limbs = ring->which_ring == GR_CTX_MPN_MOD;
  if (TASK("dot")) TIME_ABLE(_gr_vec_dot, c, NULL, 0, a, b, n);
  if (TASK("polymul")) {
    TIME_ABLE(_gr_poly_mul, c, a, n, b, n);
    if (limbs && n <= 256) {
      TIME_ABLE(_mpn_mod_poly_mullow_classical, c, a, n, b, n, 2 * n - 1);
      TIME_ABLE(_mpn_mod_poly_mullow_karatsuba, c, a, n, b, n, 2 * n - 1, -1);
    }
    if (limbs) {
      TIME_ABLE(_mpn_mod_poly_mullow_KS, c, a, n, b, n, 2 * n - 1);
      TIME_ABLE(_mpn_mod_poly_mullow_fft_small, c, a, n, b, n, 2 * n - 1);
    }
  }
  if (TASK("matmul")) {
    gr_mat_t A, B, C;
    gr_mat_init(A, n, n, ring);
    gr_mat_init(B, n, n, ring);
    gr_mat_init(C, n, n, ring);
    GR_MUST_SUCCEED(_gr_vec_set(A->entries, a, count, ring));
    GR_MUST_SUCCEED(_gr_vec_set(B->entries, b, count, ring));
    TIME_ABLE(gr_mat_mul, C, A, B);
    if (limbs) {
      TIME_ABLE(mpn_mod_mat_mul_waksman, C, A, B);
      TIME_ABLE(mpn_mod_mat_mul_multi_mod, C, A, B);
    }
  }
}

int main(int argc, char **argv) {
  slong n = atol(argv[3]);
  gr_ctx_t ring;
  flint_rand_init(state);
  fmpz_set_str(p, argv[1], 10);
  if (fmpz_size(p) == 1) {
    on_words(argv, n);
    if (fmpz_bits(p) <= 32) {
      gr_ctx_init_nmod32(ring, fmpz_get_ui(p));
      on_ring(argv, n, ring, "nmod32");
    }
    GR_MUST_SUCCEED(gr_ctx_init_nmod_redc(ring, fmpz_get_ui(p)));
    on_ring(argv, n, ring, "nmod_redc");
    if (gr_ctx_init_nmod_redc_fast(ring, fmpz_get_ui(p)) == GR_SUCCESS)
      on_ring(argv, n, ring, "nmod_redc_fast");
  } else {
    GR_MUST_SUCCEED(gr_ctx_init_mpn_mod(ring, p));
    on_ring(argv, n, ring, "mpn_mod");
    gr_ctx_init_fmpz_mod(ring, p);
    on_ring(argv, n, ring, "fmpz_mod");
  }
}
