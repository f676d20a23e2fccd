"""A program around a trace that `fqbench gen` has exported, written as its user would write it."""

import re
import shutil
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from fqbench.compile.fused import body_alone
from fqbench.fields.model import Field
from fqbench.traces.model import Trace
from support.kernels.builds import STRICT, command_of, run, tool
from support.kernels.rust import Library
from support.running import fqbench

_DRIVER = Path(__file__).with_name("trace_driver.c")


@dataclass(frozen=True)
class Export:
    """A request is the bytes of the elements and then of the scalars, each for every lane."""

    trace: Trace
    field: Field
    options: str = ""
    lanes: int = 1

    @property
    def size(self):
        return -(-(self.field.order - 1).bit_length() // 8)

    @property
    def elements(self):
        return [each for each in self.trace.inputs if not each.feed_only]

    @property
    def sizes(self):
        return [self.size] * len(self.elements) + [-(-x.bits // 8) for x in self.trace.scalars]

    def request(self, *rows):
        """From the operands of each lane."""
        kept = [not each.feed_only for each in self.trace.inputs]
        lanes = [
            [*(x for x, keep in zip(row.elements, kept, strict=True) if keep), *row.scalars]
            for row in rows
        ]
        columns = zip(self.sizes, zip(*lanes, strict=True), strict=True)
        return b"".join(x.to_bytes(size, "little") for size, column in columns for x in column)

    def reply(self, *outputs):
        columns = zip(*outputs, strict=True)
        return b"".join(x.to_bytes(self.size, "little") for column in columns for x in column)

    def _write(self, path, *more):
        words = (self.field.canonical, "--trace", self.trace.source, *self.options.split(), *more)
        done = fqbench("gen", *words, "-o", path)
        assert done.code == 0, done.err

    @property
    def _function(self):
        return "trace_" + re.sub("[^A-Za-z0-9]", "_", self.trace.name)

    @property
    def _starts(self):
        return list(accumulate((size * self.lanes for size in self.sizes), initial=0))

    def _as_declared(self, given):
        return [given[at] for at in body_alone(self.trace).given_order]

    def _in_c(self, folder, build, extern):
        self._write(folder / "f.h", *["--extern"] * extern)
        n, m, step = len(self.elements), len(self.trace.outputs), self.size * self.lanes
        given = [*(f"a + {i}" for i in range(n)), *(f"in + {x}" for x in self._starts[n:-1])]
        arguments = [*(f"r + {i}" for i in range(m)), *self._as_declared(given)]
        (folder / "compute.c").write_text(
            "#define FQ_DECLARATIONS_ONLY\n" * extern + '#include "f.h"\n'
            "void compute(uint8_t *out, const uint8_t *in) {\n"
            f"  static fq_f_elt a[{n + 1}], r[{m}];\n"
            f"  for (int i = 0; i < {n}; i++) fq_f_from_bytes(a + i, in + {step} * i);\n"
            f"  fq_f_{self._function}({', '.join(arguments)});\n"
            f"  for (int i = 0; i < {m}; i++) fq_f_to_bytes(out + {step} * i, r + i);\n}}\n"
        )
        sources = ["compute.c", *["f.h"] * extern]
        run(*command_of(build), *STRICT.split(), "-c", "-xc", *sources, cwd=folder)
        return [Path(each).with_suffix(".o") for each in sources]

    def _in_rust(self, folder, build):
        self._write(folder / "f.rs")
        n, m, step = len(self.elements), len(self.trace.outputs), self.size * self.lanes
        arrays = [f"&*given.add({start}).cast()" for start in self._starts[:-1]]
        given = [*(f"&f::Elt::from_bytes({each})" for each in arrays[:n]), *arrays[n:]]
        arguments = self._as_declared(given)
        results = ", ".join(f"r{i}" for i in range(m))
        library = Library(build, folder)
        library.root += (
            "mod f;\n#[unsafe(no_mangle)]\n#[allow(unused_parens)]\n"
            f'unsafe extern "C" fn compute(out: *mut [u8; {step}], given: *const u8) {{ unsafe {{\n'
            f"let ({results}) = f::{self._function}({', '.join(arguments)});\n"
            + "".join(f"out.add({i}).write(r{i}.to_bytes());\n" for i in range(m))
            + "} }\n"
        )
        return library.compile()

    def program(self, build, folder, *defines):
        """The command that runs it. A build of C that ends in `extern` compiles the file apart."""
        if "rustc" in build:
            objects = self._in_rust(folder, build)
        else:
            objects = self._in_c(folder, build.removesuffix(" extern"), build.endswith(" extern"))
        if "-DWATCHED" in defines:
            include = Path(tool("valgrind")).resolve().parents[1] / "include/valgrind"
            shutil.copytree(include, folder / "valgrind", dirs_exist_ok=True)
        arm, out = "aarch64" in build, self.size * self.lanes * len(self.trace.outputs)
        linker = ["aarch64-linux-gnu-gcc", "-static"] if arm else ["gcc", "-no-pie"]
        sizes = (f"-DIN={self._starts[-1]}", f"-DOUT={out}")
        run(*linker, "-I.", *sizes, *defines, _DRIVER, *objects, "-o", "program", cwd=folder)
        return [*([tool("qemu-aarch64")] if arm else []), folder / "program"]
