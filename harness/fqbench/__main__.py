import sys

from fqbench.cli import main

sys.exit(main())
