/* Stands in for an adapter's probe: linking it shows whether the libraries are there, and which. */
int main(void) { return 0; }
