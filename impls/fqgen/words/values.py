"""The values of a routine. Each is assigned once, and carries a proven upper bound."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Word:
    """A variable that is at most `max`, or, with no `id`, the constant `max`."""

    max: int
    id: int | None = None

    @property
    def constant(self) -> bool:
        return self.id is None


ZERO = Word(0)


@dataclass(frozen=True)
class Number:
    """Words, least significant first, of a value that is at most `max`. Zero has no words."""

    words: tuple[Word, ...]
    max: int

    def __len__(self) -> int:
        return len(self.words)

    def word(self, index: int) -> Word:
        return self.words[index] if 0 <= index < len(self.words) else ZERO

    def padded(self, size: int) -> list[Word]:
        return [self.word(index) for index in range(size)]


def single(word: Word) -> Number:
    return Number((word,) if word.max else (), word.max)


def word_count(value: int, word_bits: int) -> int:
    return -(-value.bit_length() // word_bits)
