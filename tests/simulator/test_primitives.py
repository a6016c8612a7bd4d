"""The instructions that differ between CPUs do what the primitives promise. `.ci/neon` runs this for Arm."""

import numpy as np
import pytest

from democho_sim.compilation import compiled
from democho_sim.layout import Grid
from democho_sim.references import by_reference
from democho_sim.tracing import traced
from democho_sim.vectors import primitives as p
from democho_sim.vectors.cpus import WIDTH


@compiled
def apply(given, results):
    for group in range(len(given)):
        a, b, result = p.rows(given, group)[0], p.rows(given, group)[1], p.rows(results, group)
        result[0], result[1], result[2], result[3] = p.least(a, b), p.most(a, b), p.inverse(a), p.inverse_sqrt(a)
        result[4], result[5] = p.lowest(b), p.lanes_of(a < b)


def applied(a, b=0.0):
    """Each result, for values that fill whole vectors."""
    given = np.stack(np.broadcast_arrays(np.reshape(a, (-1, WIDTH)), np.resize(b, (len(a) // WIDTH, WIDTH))), 1)
    results = np.zeros((len(given), 6, WIDTH), np.float32)
    apply(np.ascontiguousarray(given, np.float32), results)
    names = "least", "most", "inverse", "inverse_sqrt", "lowest", "lanes_of"
    return {name: results[:, row].ravel() for row, name in enumerate(names)}


def test_estimates_have_eleven_bits():
    x = np.geomspace(1e-20, 1e20, 4096)
    assert np.abs(applied(x)["inverse"] * x - 1).max() < 2**-11
    assert np.abs(applied(x)["inverse_sqrt"] * np.sqrt(x) - 1).max() < 2**-11


def test_estimates_are_infinite_at_zero_and_a_negative_number_has_no_root():
    at_zero = applied([0.0] * WIDTH)
    assert np.isposinf([at_zero["inverse"], at_zero["inverse_sqrt"]]).all()
    assert np.isnan(applied([-1.0] * WIDTH)["inverse_sqrt"]).all()


def test_least_and_most_pass_over_a_first_value_that_is_not_a_number():
    results = applied([np.nan, 1, 3, -np.inf] * 4, 2)
    assert results["least"].tolist() == [2, 1, 2, -np.inf] * 4
    assert results["most"].tolist() == [2, 2, 3, 2] * 4


@pytest.mark.parametrize("lane", range(WIDTH))
def test_every_lane_counts_across_a_vector(lane):
    one = np.eye(WIDTH)[lane]
    assert applied(one, -one)["lowest"].tolist() == [-1] * WIDTH
    assert applied(-one)["lanes_of"].tolist() == [2**lane] * WIDTH


STEPS = np.array([0.5, 0.25, 0.125], np.float32)


@traced
def blend(values, grid, step):
    total = p.real(grid.left)
    for k in range(2):
        total += STEPS[k] * values[k] - (1.0 - abs(values[k])) * STEPS[step]
    return total, p.where(total > 0.0, p.word(total) << 1 | 1, 0)


@compiled
def blend_rows(memory, grid, step):
    values = p.rows(memory, 0)
    values[0], p.words(values)[1] = blend(values, by_reference(grid), step=step)


def test_a_traced_stage_does_what_it_does_in_python():
    memory, grid = np.random.default_rng(0).uniform(1, 9, (1, 2, WIDTH)).astype(np.float32), Grid(*np.ones(5, "f"))
    totals, words = zip(*(blend(lane, grid, 2) for lane in memory[0].T), strict=True)
    blend_rows(memory, grid, 2)
    assert memory[0, 0] == pytest.approx(totals, rel=1e-6)
    assert memory[0, 1].view(np.uint32).tolist() == list(words)


def test_a_traced_stage_may_not_branch():
    @traced
    def positive(x):
        return x if x > 0 else 0

    with pytest.raises(TypeError, match="has to be a @stage"):
        compiled(lambda x: positive(x))(1)
