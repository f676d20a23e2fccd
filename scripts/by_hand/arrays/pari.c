#include <pari/pari.h>

#include "timer.h"

static volatile ulong sink;

#define TIME_ON_STACK(routine, ...) \
  TIME(#routine, pari_sp top = avma; sink = (ulong)routine(__VA_ARGS__); set_avma(top))

static GEN random_matrix(long n, GEN p) {
  GEN matrix = cgetg(n + 1, t_MAT);
  for (long j = 1; j <= n; j++) gel(matrix, j) = random_FpC(n, p);
  return matrix;
}

int main(int argc, char **argv) {
  pari_init_opts(1 << 30, 0, INIT_DFTm | INIT_noIMTm | INIT_noINTGMPm);
  GEN p = strtoi(argv[1]);
  long n = atol(argv[3]);
  ulong q = itou_or_0(p);
  if (TASK("dot")) {
    GEN a = random_FpC(n, p), b = random_FpC(n, p);
    if (q) a = ZV_to_Flv(a, q), b = ZV_to_Flv(b, q);
    if (q) TIME_ON_STACK(Flv_dotproduct, a, b, q);
    if (!q) TIME_ON_STACK(FpV_dotproduct, a, b, p);
  }
  if (TASK("polymul")) {
    GEN a = random_FpX(n, 0, p), b = random_FpX(n, 0, p);
    if (q) a = ZX_to_Flx(a, q), b = ZX_to_Flx(b, q);
    if (q) TIME_ON_STACK(Flx_mul, a, b, q);
    if (!q) TIME_ON_STACK(FpX_mul, a, b, p);
  }
  if (TASK("matmul")) {
    GEN a = random_matrix(n, p), b = random_matrix(n, p);
    if (q) a = ZM_to_Flm(a, q), b = ZM_to_Flm(b, q);
    if (q) TIME_ON_STACK(Flm_mul, a, b, q);
    if (!q) TIME_ON_STACK(FpM_mul, a, b, p);
  }
}
