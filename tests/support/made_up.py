"""Results with known figures, for the tests of the reports."""

import itertools
import random
from dataclasses import replace

from fqcore.records import (
    CANARY_TURNS,
    CLOCK_CYCLES,
    Cell,
    CompilerInfo,
    Failure,
    Figure,
    Header,
    LibraryInfo,
    MachineInfo,
    Measurement,
    Results,
    Round,
)
from fqreport.results.statistics import interval
from fqreport.results.writer import ResultsWriter

HEADER = Header(
    MachineInfo("Test CPU", "x86_64", ticks_per_second=2e9),
    suite="made-up",
    started="2026-01-02T03:04:05Z",
    commit="c0ffee",
    compilers=(CompilerInfo("gcc 15", ("-O2",)),),
    libraries=(
        LibraryInfo("fq", "fqgen", version="1"),
        LibraryInfo("gmp", "GMP", version="6.3.0", handicaps=("generic code on this CPU",)),
    ),
)
TICKS_PER_CYCLE = 0.5  # So a cycle is a quarter of a nanosecond.
COUNTS = {"add": {"A": 1}, "sub": {"A": 1}, "mul": {"M": 1}, "sqr": {"S": 1}, "inv": {"I": 1}}


def cell(impl, trace="mul", field="p4w", mode="latency", **more):
    defaults = {
        "counts": COUNTS.get(trace, {}),
        "constant_time": impl.startswith("fq"),
        "repeat": f"fqbench bench --field {field} --trace {trace} --impl {impl}",
        "field_key": f"key of {field}",
        "trace_key": f"key of {trace}",
    }
    return Cell(field=field, trace=trace, mode=mode, impl=impl, **defaults | more)


def timed(impl, cycles, *place, spread=0.002, status="ok", **more):
    processes = tuple(cycles * (1 + spread) ** step for step in (-2, -1, 0, 1, 2))
    _, lo, hi = interval(processes)
    if status == "disturbed":
        lo, hi = 0.0, cycles
    figure = Figure(cycles, lo, hi, cycles * TICKS_PER_CYCLE, cycles / 4, processes, 80)
    return Measurement(cell(impl, *place, **more), status, figure)


def counted(impl, cycles, target, *place, lo=None, hi=None, extras=None, **more):
    figure = Figure(cycles, lo or cycles, hi or cycles, None, None, (), 8, extras or {})
    return Measurement(cell(impl, *place, target=target, timer="modelled", **more), "ok", figure)


def failed(impl, status, *place, message="it went wrong", reproduce="", **more):
    return Measurement(cell(impl, *place, **more), status, None, message, reproduce)


def results(*measurements, **header):
    return Results(replace(HEADER, **header), measurements)


def paper():
    """fq wins mul, ties add and loses inv."""
    costs = {
        "fq/montgomery": {"add": 10, "mul": 50, "inv": 9000},
        "fq/barrett": {"add": 12, "mul": 70, "inv": 9500},
        "gmp/mpz": {"add": 40, "mul": 240, "inv": 6000},
        "gmp/mpn": {"add": 10.02, "mul": 125, "inv": 6500},
    }
    return [
        timed(impl, cycles * size, trace, field, bits=int(256 * size))
        for field, size in (("p4w", 1), ("p2w", 0.5))
        for impl, own in costs.items()
        for trace, cycles in own.items()
    ]


def sweep(degrees):
    return [
        timed(impl, cost * n, trace, f"GF(2^{n})", field_kind="binary", degree=n, bits=n)
        for n in degrees
        for trace in ("mul", "sqr", "inv")
        for impl, cost in (("fq/clmul", 1), ("gmp/poly", 0.5 if n == 7 else 3))
    ]


def task(impl, cycles, name, size, field="babybear", routine="", **more):
    """By that routine, or else by the harness's loop."""
    own = {"category": "array", "size": size, "routine": routine, "footprint": 8 * size}
    own |= {"form": "routine" if routine else "loop", "constant_time": False}
    return timed(impl, cycles, f"{name}:{size}", field, **own | more)


CACHED = replace(HEADER.machine, caches=(32 << 10, 512 << 10, 16 << 20))
NO_FFT = "handicapped in this field: built without fft_small"


def arrays():
    """In babybear fq wins polymul up to 16, ties at 64 and loses from 256. GMP only has a loop."""
    found = []
    for field, scale in (("babybear", 1), ("goldilocks", 3)):
        for n in (4, 16, 64, 256, 1024, 65536):
            theirs = {"routine": "_nmod_poly_mul", "notes": (NO_FFT,) * (n >= 1024)}
            found += [
                task("fq/arrays", n**1.5, "polymul", n, field, "fq_polymul"),
                task("flint/nmod", 8 * n * scale**6, "polymul", n, field, **theirs),
                task("gmp/mpn", 20 * n * n, "polymul", n, field),
            ]
        found += [
            task("fq/arrays", 250 * scale, "dot", 1024, field, "fq_dot"),
            task("gmp/mpn", 25_000 * scale, "dot", 1024, field),
            task("fq/arrays", 3000 * scale, "ntt", 1024, field, "fq_ntt"),
            task("flint/nmod", 6000, "ntt", 1024, field, "sd_fft_trunc", notes=("its own root",)),
        ]
        for n in (8, 32):
            found.append(task("fq/arrays", n**3 * scale, "matmul", n, field, "fq_matmul"))
            found.append(task("flint/nmod", 80 * n * n * scale, "matmul", n, field, "nmod_mat_mul"))
    return found


def write(path, made):
    """Writes raw samples from which the estimator gets the same figures back."""
    with ResultsWriter.create(path, made.header) as writer:
        for measurement in made.measurements:
            index = writer.add_cell(measurement.cell)
            if measurement.figure is None:
                why = Failure(measurement.status, measurement.message, measurement.reproduce)
                writer.add_failure(index, why)
                continue
            for cycles in measurement.figure.processes:
                noisy = measurement.status == "disturbed"
                turns = [8 * (1.3 + 0.05 * i) if noisy else 8 for i in range(17)]
                sampled = Round(
                    runs=1000,
                    ticks=(round(cycles * 1000 * TICKS_PER_CYCLE),) * 16,
                    clock=(CLOCK_CYCLES * TICKS_PER_CYCLE,) * 17,
                    canary=tuple(round(CANARY_TURNS * each * TICKS_PER_CYCLE) for each in turns),
                )
                writer.add_round(index, sampled)
    return path


HOSTILE = (
    "<script>alert(1)</script>", "a_b&c", "=1+1", r"\input{x} $x$ %#~^", "*a* _b_ |[c](d) `e`",
    "'\"><img src=x onerror=alert(1)>", "é中\x1b[2J",
)  # fmt: skip


def hostile():
    """Each of those names in every place that takes a name."""
    measurements = []
    for name in HOSTILE:
        measurements += [
            timed(f"{name.replace('/', '')}/{name}", 10, name, name, notes=(name,), repeat=name),
            failed("bad/x", "wrong", name, name, message=name, reproduce=f"```\n{name}"),
            timed("fq/a", 10, name, name, category="formula", mode="throughput"),
        ]
        measurements += [
            timed(f"{name.replace('/', '')}/x", n, field=f"b{n}", field_kind="binary", degree=n)
            for n in (2, 3, 4)
        ]
        measurements += [
            task(impl, cost, name, n, name, name, notes=(f"handicapped {name}",))
            for n in (2, 4)
            for impl, cost in ((f"{name.replace('/', '')}/x", n * n), ("fq/a", 9))
        ]
    everything = " ".join(HOSTILE)
    return results(
        *measurements,
        timed("gmp/b", 5),
        machine=MachineInfo(everything, ticks_per_second=2e9),
        suite=everything,
        commit=HOSTILE[0],
    )


def everything():
    """Shaped like the suite `all`, and as large: over 20,000 cells."""
    libraries = {"fq": 1, "flint": 1.7, "gmp": 2, "ntl": 3, "pari": 4, "givaro": 5, "openssl": 2.5}
    rng = random.Random(20)

    def entered(base, *place, variants="ab", among=libraries, make=timed, **more):
        return [
            make(f"{name}/variant-{v}", base * libraries[name] * rng.uniform(1, 2), *place, **more)
            for name in among
            for v in variants
        ]

    found = []
    primes = {f"p{n}w": 64 * n for n in range(1, 10)} | {f"curve{n}-base": 9 * n for n in range(26)}
    for (field, bits), mode in itertools.product(primes.items(), ("latency", "throughput")):
        for trace, cost in {"add": 3, "sub": 3, "sqr": 9, "mul": 12, "inv": 300}.items():
            found += entered(cost * (1 + bits / 64) ** 1.5, trace, field, mode, bits=bits)
    for n, trace in itertools.product(range(2, 257), ("mul", "sqr", "inv", "mul-unreduced")):
        kind = {"field_kind": "binary", "degree": n, "bits": n}
        found += entered(10 + n / 9, trace, f"GF(2^{n})", **kind)
    for n in range(33):
        field, counts = f"GF((2^{n + 8}-3)^4)", {"M": 1200, "A": 2000}
        found += entered(9e4, f"curve{n}", field, category="workload", counts=counts)
        for trace in ("add", "mul", "inv") * (n < 15):
            found += entered(30, trace, field, field_kind="extension", degree=4, bits=4 * n + 32)
        for a in (1, 2, 4, 8) * (n < 16):
            found += entered(
                30 + 9 * a, f"mix-1:{a}", field, category="mix", counts={"M": 1, "A": a}
            )
    fields = ("babybear", "ntt50", "goldilocks", "bls12-381-scalar", "2^61-1", "GF(2^128)")
    for field, name in itertools.product(fields, ("vec-mul", "dot", "ntt", "polymul", "matmul")):
        for n in (1024,) if name == "vec-mul" else (4, 16, 64, 256, 1024):
            found += entered(n**1.2, name, n, field, "a_routine", variants="a", make=task)
    return found
