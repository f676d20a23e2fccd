#include <NTL/ZZ_pX.h>
#include <NTL/lzz_pX.h>
#include <NTL/mat_ZZ_p.h>
#include <NTL/mat_lzz_p.h>

#include "timer.h"

using namespace NTL;
static volatile long sink;

template <class Element>
static void on_type(char **argv, long n) {
  if (TASK("dot")) {
    Vec<Element> a, b;
    Element c;
    random(a, n), random(b, n);
    TIME("InnerProduct", InnerProduct(c, a, b));
  }
  if (TASK("polymul")) {
    typename Element::poly_type a, b, c;
    random(a, n), random(b, n);
    TIME("mul", mul(c, a, b));
    TIME("FFTMul", FFTMul(c, a, b));
    if (n <= 256) TIME("PlainMul", PlainMul(c, a, b));
  }
  if (TASK("matmul")) {
    Mat<Element> a, b, c;
    random(a, n, n), random(b, n, n);
    TIME("mul", mul(c, a, b));
  }
}

int main(int argc, char **argv) {
  ZZ p = conv<ZZ>(argv[1]);
  long n = atol(argv[3]), k = NextPowerOfTwo(n);
  if (NumBits(p) > NTL_SP_NBITS) {
    ZZ_p::init(p);
    on_type<ZZ_p>(argv, n);
    return 0;
  }
  long q = conv<long>(p);
  bool has_roots = CalcMaxRoot(q) > k;
  has_roots ? zz_p::UserFFTInit(q) : zz_p::init(q, k + 1);
  on_type<zz_p>(argv, n);
  vec_zz_p a, b;
  random(a, n), random(b, n);
  if (TASK("dot"))
    TIME("InnerProd_LL", sink = InnerProd_LL(a.elts(), b.elts(), n, q, zz_p::ll_red_struct()));
  if (TASK("ntt") && has_roots) {
    long *data = &a[0].LoopHole();
    TIME("FFTFwd", FFTFwd(data, data, k, *zz_pInfo->p_info));
  }
}
