#define mcl mcl384
#include <cstdio>
#include <mcl/bn.hpp>

int main() {
  std::printf("version %x.%02x\n", mcl::version >> 8, mcl::version & 0xff);
  if (!mcl::fp::isEnableJIT()) std::puts("handicap its JIT is off, as under SELinux");
  if (!(mcl::bint::getCpuType() & mcl::bint::tAVX_BMI2_ADX))
    std::puts("handicap its JIT is off, for want of AVX, BMI2 or ADX");
}
