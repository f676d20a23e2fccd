#define mcl mcl384
#include <cstdio>
#include <mcl/bn.hpp>

int main() {
  std::printf("version %x.%02x\n", mcl::version >> 8, mcl::version & 0xff);
  if (!mcl::fp::isEnableJIT()) std::puts("handicap its JIT is off, as under SELinux");
}
