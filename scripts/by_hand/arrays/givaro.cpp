#include <fflas-ffpack/fflas-ffpack-config.h>
#include <fflas-ffpack/fflas/fflas.h>
#include <givaro/modular-balanced.h>
#include <givaro/modular.h>

#include <string>
#include <vector>

#include "timer.h"

using namespace FFLAS;
using Givaro::Integer;

template <class Field>
static void on_field(char **argv, const std::string &type) {
  const Integer p(argv[1]);
  const Field F{typename Field::Residu_t(p)};
  size_t n = atol(argv[3]), count = TASK("matmul") ? n * n : n;
  auto a = fflas_new(F, count), b = fflas_new(F, count), c = fflas_new(F, count);
  for (size_t i = 0; i < count; i++) {
    F.init(a[i], Integer::random_lessthan(p));
    F.init(b[i], Integer::random_lessthan(p));
  }
  if (TASK("dot")) TIME(("fdot on " + type).c_str(), *c = fdot(F, n, a, 1, b, 1));
  if (TASK("matmul"))
    TIME(("fgemm on " + type).c_str(),
         fgemm(F, FflasNoTrans, FflasNoTrans, n, n, n, F.one, a, n, b, n, F.zero, c, n));
}

#define ON(...) on_field<Givaro::__VA_ARGS__>(argv, #__VA_ARGS__)

int main(int argc, char **argv) {
  size_t bits = Integer(argv[1]).bitsize();
  if (bits <= 32) ON(ModularBalanced<int64_t>);

  if (bits > 64 && bits <= 255) ON(Modular<RecInt::ruint<8>, RecInt::ruint<9>>);
  ON(Modular<Integer>);
}
