#include <stdio.h>

int main(void) { return puts("handicap only(arrays, matmul) built without BLAS") < 0; }
