"""How far a measured share may be from the truth."""

from math import sqrt

from training.evaluation.report import Estimate

Z = 1.96


def share(hits: int, count: int) -> Estimate:
    """Wilson's interval, which stays honest near 0% and 100%."""
    value = hits / count
    middle = (hits + Z**2 / 2) / (count + Z**2)
    reach = Z * sqrt(count * value * (1 - value) + Z**2 / 4) / (count + Z**2)
    return Estimate(value=value, low=max(0, middle - reach), high=min(1, middle + reach))
