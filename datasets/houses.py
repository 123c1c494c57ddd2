"""Simulated house prices. Each generator returns (X, y), with prices in thousands."""

import numpy as np

Table = tuple[np.ndarray, np.ndarray]


def one_feature(seed: int = 42, rows: int = 100) -> Table:
    """Area in square metres."""
    random = np.random.RandomState(seed)
    area = random.uniform(50, 200, rows)
    return area[:, None], 0.8 * area + 10 + random.normal(0, 5, rows)


def three_features(seed: int = 7, rows: int = 300) -> Table:
    """Area in square metres, bedrooms, and age in years."""
    random = np.random.RandomState(seed)
    area = random.uniform(40, 200, rows)
    bedrooms = random.randint(1, 5, rows)
    age = random.uniform(0, 30, rows)
    price = 0.7 * area + 3 * bedrooms - 0.15 * age + 5 + random.normal(0, 6, rows)
    return np.column_stack([area, bedrooms, age]), price


def mixed_units(rng: np.random.Generator, rows: int) -> Table:
    """Area in square feet, bedrooms, age in years, and kilometres to a station.

    Bigger houses have more bedrooms, and the columns' spreads differ a thousandfold.
    """
    area = rng.uniform(500, 2600, rows).round()
    bedrooms = np.clip(area / 750 + 1 + rng.normal(0, 0.9, rows), 1, 6).round()
    age = rng.uniform(0, 60, rows).round()
    distance = rng.uniform(0.1, 1.9, rows).round(2)
    price = 0.11 * area + 9 * bedrooms - 0.9 * age - 25 * distance + 90 + rng.normal(0, 18, rows)
    return np.column_stack([area, bedrooms, age, distance]), price.round(1)
