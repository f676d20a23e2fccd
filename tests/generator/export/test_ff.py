"""`--traits ff`, with the real crates."""

import os
import re
from pathlib import Path

import pytest

from support.kernels.builds import run
from support.kernels.rust import compiler
from support.running import fqbench

BABYBEAR = 2**31 - 2**27 + 1
BLS12_381_R = 0x73EDA753299D7D483339D80809A1D80553BDA402FFFE5BFEFFFFFFFF00000001
# A prime -> the generator that its users have published.
GENERATORS = {BABYBEAR: 31, BLS12_381_R: 7, 2**521 - 1: 3}
# It gives the words 1, 2, 3 and so on.
COUNTERS = {
    "ff": """impl rand_core::TryRng for Counter {
    type Error = core::convert::Infallible;
    fn try_next_u64(&mut self) -> Result<u64, Self::Error> { self.0 += 1; Ok(self.0) }
    fn try_next_u32(&mut self) -> Result<u32, Self::Error> { unreachable!() }
    fn try_fill_bytes(&mut self, _: &mut [u8]) -> Result<(), Self::Error> { unreachable!() }
}""",
    "ff-0.13": """impl rand_core::RngCore for Counter {
    fn next_u64(&mut self) -> u64 { self.0 += 1; self.0 }
    fn next_u32(&mut self) -> u32 { unreachable!() }
    fn fill_bytes(&mut self, _: &mut [u8]) { unreachable!() }
    fn try_fill_bytes(&mut self, _: &mut [u8]) -> Result<(), rand_core::Error> { unreachable!() }
}""",
}


def write_crate(folder, traits, primes):
    """Its dependencies are those that the modules name."""
    source = Path(__file__).with_name("ff_user.rs").read_text(encoding="utf-8")
    source += f"struct Counter(u64);\n{COUNTERS[traits]}\n"
    calls = ""
    for index, p in enumerate(primes):
        path = folder / f"src/f{index}.rs"
        assert fqbench("gen", p, "--traits", traits, "-o", path).code == 0
        source += f"mod f{index};\n"
        calls += f"show(<f{index}::Elt as ff::Field>::random(&mut Counter(0)));"
    (folder / "src/main.rs").write_text(f"{source}fn main() {{ {calls} }}\n", encoding="utf-8")
    crates = re.findall(r"`(\w+)@([\d.]+)`", path.read_text(encoding="utf-8"))
    (folder / "Cargo.toml").write_text(
        '[package]\nname = "user"\nedition = "2021"\n[profile.dev]\ndebug = false\n[dependencies]\n'
        + "".join(
            f'{name} = {{ version = "{v}", default-features = false }}\n' for name, v in crates
        )
    )


def cargo(folder, *words):
    tools = Path(compiler()).parent
    path = f"{tools}{os.pathsep}{os.environ['PATH']}"
    return run(tools / "cargo", "-q", *words, cwd=folder, env=os.environ | {"PATH": path})


@pytest.mark.parametrize(
    ("traits", "primes"),
    [
        pytest.param("ff", [BABYBEAR], id="one"),
        *(pytest.param(each, GENERATORS, marks=pytest.mark.sweep, id=each) for each in COUNTERS),
    ],
)
def test_the_constants_and_the_laws(traits, primes, tmp_path):
    write_crate(tmp_path, traits, primes)
    done = cargo(tmp_path, "run")
    assert not done.stderr, done.stderr.decode()
    for p, line in zip(primes, done.stdout.splitlines(), strict=True):
        g, bits = GENERATORS[p], p.bit_length()
        s = max(k for k in range(bits) if (p - 1) % 2**k == 0)
        root, words = pow(g, (p - 1) // 2**s, p), -(-(bits + 128) // 64)
        random = sum(word << 64 * (words - word) for word in range(1, words + 1)) % p
        inverses = pow(2, -1, p), pow(root, -1, p)
        constants = [g, inverses[0], root, inverses[1], pow(g, 2**s, p), random]
        assert [int(word, 16) for word in line.split()] == [p, bits, bits - 1, s, *constants]


@pytest.mark.sweep
@pytest.mark.parametrize("traits", COUNTERS)
def test_the_traits_are_clean_under_clippy(traits, tmp_path):
    write_crate(tmp_path, traits, GENERATORS)
    cargo(tmp_path, "clippy", "--", "-Dwarnings", "-Wclippy::pedantic")
