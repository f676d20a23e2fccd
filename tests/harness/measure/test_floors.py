"""The floors that one run leaves for the next."""

from fqbench.measure import floors
from fqcore.records import Floors


def test_only_a_surveyed_floor_is_kept_or_believed(tmp_path, monkeypatch):
    file = tmp_path / "floor.txt"
    monkeypatch.setattr(floors, "floor_file", lambda cpu: file)
    file.write_text("11.64 0.0\n")
    assert floors.known_floors(0) == Floors()
    floors.remember_floors(0, Floors(14.03, 24_000))
    floors.remember_floors(0, Floors(12.25))
    assert floors.known_floors(0) == Floors(14.03, 24_000)
