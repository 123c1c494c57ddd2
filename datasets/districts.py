"""Made-up districts with the eight columns of California Housing, for use offline."""

import numpy as np


def simulated(seed: int = 0, rows: int = 4000) -> tuple[np.ndarray, np.ndarray]:
    """(X, y), where value bends with income, and depends on place and on crowding in steps."""
    rng = np.random.default_rng(seed)
    income = rng.lognormal(1.25, 0.45, rows).clip(0.5, 15)
    age = rng.integers(1, 53, rows)
    rooms = (3 + 0.6 * income + rng.normal(0, 0.8, rows)).clip(1)
    bedrooms = rng.normal(1.07, 0.1, rows).clip(0.5)
    people = rng.lognormal(7, 0.7, rows).round()
    occupancy = rng.lognormal(1.05, 0.25, rows)
    latitude = rng.uniform(32.5, 42, rows)
    inland = rng.exponential(1.0, rows).clip(max=4)
    longitude = -117.2 - 0.78 * (latitude - 32.5) + inland
    value = 0.5 + 3.6 / (1 + np.exp(5.2 - income)) + 0.3 * (longitude < -121.5)
    value += (occupancy < 2.4) * (0.3 + 0.5 * (age > 25)) + rng.normal(0, 0.4, rows)
    columns = [income, age, rooms, bedrooms, people, occupancy, latitude, longitude]
    return np.column_stack(columns), value.clip(0.15, 5)
