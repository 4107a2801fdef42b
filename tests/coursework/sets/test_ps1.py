"""What is particular to problem set 1."""

from course_kit import cell_of, set_named, solved
from scipy.stats import binom


def test_the_numbers_in_the_model_explanation():
    def by_chance(m):  # the nearest of m functions, each at a binomial distance
        return 1 - 2 / 7 * sum(binom.sf(range(7), 7, 0.5) ** m)

    text = cell_of(solved(set_named("ps1")), "q5_experiment")["source"]
    assert f"a random class about ${by_chance(16):.2f}$" in text
    overtakes = min(2**k for k in range(1, 8) if k / 7 > by_chance(2**k))
    assert f"overtook them at $m = {overtakes}$" in text
