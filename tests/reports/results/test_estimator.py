"""The estimator on made-up recordings, whose true cost is known."""

import dataclasses
import math
import random
from itertools import repeat

import pytest

from fqbench.measure.settling import PROCESSES, processes_wanted
from fqcore.records import (
    CANARY_TURNS,
    CLOCK_CYCLES,
    Cell,
    Figure,
    Floors,
    Header,
    MachineInfo,
    Measurement,
    Recording,
    Round,
)
from fqreport.results import read
from fqreport.results.estimator import estimate
from fqreport.results.statistics import interval, ratio
from fqreport.results.writer import ResultsWriter
from support.made_up import cell

TRUE, FLOOR, RATE, RUNS, OVERHEAD = 50.0, 9.7, 0.7, 1024, 60


def process(source, crowding, cost=lambda: TRUE, interrupted=0.0, slices=1):
    """`crowding()` says by what factor a neighbour slows wide code during the next sample."""
    factors = [crowding() for _ in range(16 * slices)]
    beside = [max(factors[max(i - 1, 0) : i + 1]) for i in range(len(factors) + 1)]

    def ticks(cycles):
        return round(cycles * RATE * source.gauss(1, 0.002) / 26) * 26

    return Round(
        RUNS * slices,
        tuple(ticks(cost() * RUNS * factor) + OVERHEAD for factor in factors),
        slices,
        OVERHEAD * slices,
        tuple(ticks(CLOCK_CYCLES) * (500 if source.random() < interrupted else 1) for _ in beside),
        tuple(ticks(FLOOR * CANARY_TURNS * factor) for factor in beside),
    )


def recording(make, cells=20, **header):
    machine = MachineInfo("test", ticks_per_second=2e9)
    return Recording(
        Header(machine, **header),
        [Cell("f", "f", "mul", "t", "latency", f"a/{n}") for n in range(cells)],
        {n: [make(n) for _ in range(5)] for n in range(cells)},
    )


def assert_no_wrong_ok(results):
    for each in results.measurements:
        assert each.status == "disturbed" or each.figure.cycles == pytest.approx(TRUE, rel=0.01)


@pytest.fixture
def source():
    return random.Random(7)


@pytest.mark.parametrize("slices", [1, 7])
def test_a_quiet_machine_gives_the_true_cost_in_every_unit(source, slices):
    results = estimate(recording(lambda _: process(source, lambda: 1, slices=slices)))
    assert results.floor == pytest.approx(FLOOR, rel=0.003)
    for each in results.measurements:
        figure = each.figure
        assert each.status == "ok"
        assert figure.cycles_lo < figure.cycles < figure.cycles_hi
        assert figure.cycles == pytest.approx(TRUE, rel=0.003)
        assert figure.ticks == pytest.approx(TRUE * RATE, rel=0.005)
        assert figure.ns == pytest.approx(TRUE * RATE / 2, rel=0.005)


def test_processes_whose_loads_were_rationed_do_not_count(source):
    def make(cell):
        rationed = cell == 0 or (cell == 1 and next(turns) < 2)
        sampled = process(source, lambda: 1, lambda: TRUE * (1.5 if rationed else 1))
        return dataclasses.replace(sampled, traffic=26_000 if rationed else 17_000)

    turns = iter(range(5))
    results = estimate(recording(make))
    assert [each.status for each in results.measurements] == ["disturbed"] + 19 * ["ok"]
    assert_no_wrong_ok(results)


@pytest.mark.parametrize(("known", "status"), [(0, "ok"), (17_000, "disturbed")])
def test_a_run_that_was_rationed_throughout_is_known_by_the_remembered_floor(source, known, status):
    def make(_):
        return dataclasses.replace(process(source, lambda: 1), traffic=20_000)

    results = estimate(recording(make, known_traffic=known))
    assert {each.status for each in results.measurements} == {status}


@pytest.mark.parametrize("processes", [1, 2, 5])
def test_a_disturbed_figure_is_a_bound_though_the_noise_slowed_the_clock_chain(source, processes):
    """The neighbour slows the canary and the chain but not this kernel, which so seems faster."""
    made = recording(lambda _: process(source, lambda: 1))
    made.rounds[0] = [
        dataclasses.replace(
            each,
            clock=tuple(1.1 * ticks for ticks in each.clock),
            canary=tuple(1.6 * ticks for ticks in each.canary),
        )
        for each in made.rounds[0][:processes]
    ]
    first = estimate(made).measurements[0]
    assert first.status == "disturbed"
    assert TRUE <= first.figure.cycles == first.figure.cycles_hi < 1.06 * TRUE
    assert first.figure.cycles_lo == 0


def test_a_process_that_kept_shared_code_pages_is_noted(source):
    made = recording(lambda _: process(source, lambda: 1), cells=2)
    made.rounds[0][3] = dataclasses.replace(made.rounds[0][3], extras={"shared_code": 1})
    first, second = estimate(made).measurements
    assert "could not be copied" in first.cell.notes[0] and not second.cell.notes


def test_a_loop_with_two_rhythms_does_not_look_exact(source):
    def make(_):
        slow = next(slow_samples)
        costs = iter([TRUE * 1.05] * slow + [TRUE] * (16 - slow))
        return process(source, lambda: 1, costs.__next__)

    slow_samples = iter([9, 10, 9, 14, 12] * 20)
    for each in estimate(recording(make)).measurements:
        assert TRUE * 1.03 < each.figure.cycles < TRUE * 1.045
        assert processes_wanted(each)


@pytest.mark.parametrize(("odd", "more"), [(1.0, False), (0.95, True), (1.05, True)])
def test_one_process_that_disagrees_asks_for_more(source, odd, more):
    costs = iter([TRUE * odd, *[TRUE] * 99])
    made = recording(lambda _: process(source, lambda: 1, repeat(next(costs)).__next__))
    assert bool(processes_wanted(estimate(made).measurements[0])) == more


@pytest.mark.parametrize(
    ("costs", "status"),
    [((1, 1, 2.8), "disturbed"), ((1, 1, 1, 1.1), "ok"), ((1, 1.5, 1, 1.9), "disturbed")],
)
def test_a_stray_among_few_quiet_processes_does_not_move_the_figure(source, costs, status):
    made = recording(lambda _: process(source, lambda: 1))
    made.rounds[0] = [process(source, lambda: 1, repeat(TRUE * x).__next__) for x in costs]
    first = estimate(made).measurements[0]
    assert first.status == status and processes_wanted(first)
    if status == "ok":
        assert first.figure.cycles == pytest.approx(TRUE, rel=0.005)
    else:
        assert first.figure.cycles > TRUE


def test_bursts_of_noise_are_left_out(source):
    def bursty(_):
        noisy = iter([1.5] * 9 + [1] * 7)
        return process(source, lambda: next(noisy))

    results = estimate(recording(bursty))
    assert {each.status for each in results.measurements} == {"ok"}
    assert_no_wrong_ok(results)


@pytest.mark.parametrize("cells", [1, 20, 400])
def test_a_machine_that_is_never_quiet_gives_figures_marked_disturbed(source, cells):
    made = recording(lambda _: process(source, lambda: source.uniform(1.1, 1.8)), cells)
    results = estimate(made)
    assert results.floor is None
    assert all(each.status == "disturbed" and each.figure for each in results.measurements)


@pytest.mark.parametrize("header", [{"known_floor": FLOOR}, {"floor_limit": 11.0}])
def test_a_steady_neighbour_all_through_is_not_taken_for_the_floor(source, header):
    results = estimate(recording(lambda _: process(source, lambda: 1.4), **header))
    assert {each.status for each in results.measurements} == {"disturbed"}


@pytest.mark.parametrize("factor", [1.05, 1.1, 1.6])
def test_a_steady_neighbour_that_leaves_for_a_moment_gives_itself_away(source, factor):
    results = estimate(recording(lambda n: process(source, lambda: factor if n else 1), cells=100))
    assert [each.status for each in results.measurements] == ["ok"] + ["disturbed"] * 99
    assert_no_wrong_ok(results)


@pytest.mark.parametrize(("slower", "cells"), [(1.035, 1), (1.035, 10), (1.15, 1), (1.25, 1)])
def test_a_chain_that_is_slow_beside_some_cells_does_not_lower_the_floor(source, slower, cells):
    """As on Zen 1. The canary then seems faster than it can be, and so would the samples."""

    def make(n):
        made = process(source, lambda: 1)
        clock = tuple(round(each * (slower if n < cells else 1)) for each in made.clock)
        return dataclasses.replace(made, clock=clock)

    results = estimate(recording(make, cells=12, known_floor=FLOOR))
    assert results.floor == pytest.approx(FLOOR, rel=0.003)
    assert [m.status for m in results.measurements] == ["disturbed"] * cells + ["ok"] * (12 - cells)
    assert_no_wrong_ok(results)


@pytest.mark.parametrize("floor", [FLOOR * 1.06, FLOOR * 1.4])
def test_many_readings_far_below_a_known_floor_overturn_it(source, floor):
    made = recording(lambda _: process(source, lambda: 1), cells=2, known_floor=floor)
    assert estimate(made).floor == pytest.approx(FLOOR, rel=0.003)


@pytest.mark.parametrize("share", [0.02, 0.2, 0.5, 0.9, 1.0])
@pytest.mark.parametrize("header", [{}, {"known_floor": FLOOR}])
def test_interrupted_clock_samples_never_give_a_wrong_ok(source, share, header):
    results = estimate(recording(lambda _: process(source, lambda: 1, interrupted=share), **header))
    assert_no_wrong_ok(results)
    assert share > 0.2 or {each.status for each in results.measurements} == {"ok"}


def test_the_canary_does_not_hide_a_slow_path(source):
    def cost():
        return TRUE * (3 if source.random() < 0.9 else 1)

    (only,) = estimate(recording(lambda _: process(source, lambda: 1, cost), cells=1)).measurements
    assert only.status == "ok" and only.figure.cycles == pytest.approx(3 * TRUE, rel=0.01)


def test_a_long_call_that_cannot_be_cut_is_labelled(source):
    made = recording(lambda _: process(source, lambda: 1, lambda: 5000), cells=1)
    assert "10th percentile" in estimate(made).measurements[0].cell.notes[0]


def test_a_counted_cell_has_the_mean_and_the_range():
    cell = dataclasses.replace(recording(lambda _: None, 1).cells[0], timer="modelled")
    made = Recording(Header(MachineInfo("test")), [cell], {0: [Round(1, (110, 130, 120), 1, 10)]})
    figure = estimate(made).measurements[0].figure
    assert (figure.cycles, figure.cycles_lo, figure.cycles_hi, figure.ns) == (110, 100, 120, None)


def figure_of(values):
    return Figure(*interval(values), None, None, tuple(values), 80)


SHAPES = {
    "normal": (lambda source: source.gauss(0, 1), 0.95),
    "with strays": (lambda source: source.gauss(0, 1) * (4 if source.random() < 0.1 else 1), 0.95),
    # 0.761 is the trimmed mean of that distribution.
    "skewed": (lambda source: source.expovariate(1) - 0.761, 0.94),
    "two modes": (lambda source: source.gauss(source.choice((-1, 1)), 0.3), 0.90),
}


@pytest.mark.parametrize(
    ("self_contained", "spread"),
    [(True, 0.002), (True, 0.005), (False, 0.005), (False, 0.01), (False, 0.025)],
)
@pytest.mark.parametrize("shape", SHAPES)
def test_intervals_cover_the_truth_despite_the_stopping_rule(source, shape, self_contained, spread):
    (draw, least), covered, trials = SHAPES[shape], 0, 2000
    for _ in range(trials):
        values, more = [], PROCESSES
        while more:
            values += [math.exp(spread * draw(source)) for _ in range(more)]
            figure = figure_of(values)
            more = processes_wanted(Measurement(cell("a/b"), "ok", figure), self_contained)
        covered += figure.cycles_lo < 1 < figure.cycles_hi
    assert least <= covered / trials < 0.995


def test_one_odd_process_moves_nothing():
    assert interval([100, 100.1, 99.9, 100, 160])[0] == pytest.approx(100, rel=0.001)


def test_different_means_significant_and_over_one_percent():
    base = [100, 100.1, 99.9, 100.05, 99.95]
    assert not ratio(figure_of([1.005 * x for x in base]), figure_of(base)).different
    assert not ratio(figure_of([90, 100, 105, 110, 120]), figure_of(base)).different
    slower = ratio(figure_of([1.03 * x for x in base]), figure_of(base))
    assert slower.different and slower.lo < 1.03 < slower.hi


def test_one_interrupted_slice_does_not_reach_a_figure(source):
    def with_few_quiet_samples(count):
        factors = iter([1] * 2 * count + [1.5] * 32)
        costs = iter([TRUE * 100] + [TRUE] * 32)
        return process(source, lambda: next(factors), lambda: next(costs), slices=2)

    for count in range(1, 7):
        made = recording(lambda _, count=count: with_few_quiet_samples(count), known_floor=FLOOR)
        assert_no_wrong_ok(estimate(made))


def test_floors_found_during_a_run_reach_whoever_reads_its_file(tmp_path):
    header = Header(MachineInfo("test"), known_floor=14, known_traffic=15_000)
    with ResultsWriter.create(tmp_path / "r.jsonl", header) as writer:
        for floors in (Floors(12.25), Floors(12.3, 16_000), Floors(13, 14_000)):
            writer.add_floors(floors)
    found = read(tmp_path / "r.jsonl").header
    assert (found.known_floor, found.known_traffic) == (12.25, 16_000)
