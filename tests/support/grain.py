"""Poseidon's round constants, by the Grain shift register that its designers specify."""

import itertools


def _raw_bits(seed):
    state = [int(bit) for bit in seed]
    while True:
        state.append(state[62] ^ state[51] ^ state[38] ^ state[23] ^ state[13] ^ state[0])
        del state[0]
        yield state[-1]


def round_constants(p, width, partial_rounds):
    """Those of Poseidon2 with eight full rounds, in the order in which it adds them."""
    size = p.bit_length()
    seed = f"010000{size:012b}{width:012b}{8:010b}{partial_rounds:010b}{'1' * 30}"
    raw = itertools.islice(_raw_bits(seed), 160, None)
    bits = (second for first, second in zip(raw, raw, strict=False) if first)
    numbers = (int("".join(map(str, itertools.islice(bits, size))), 2) for _ in itertools.count())
    return list(itertools.islice((n for n in numbers if n < p), 8 * width + partial_rounds))
