"""Pictures of a student's own outputs, the most telling first.

Students see these, so every input here is made for showing.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.checking import Trial, floats
from autograder.checking.values import Array, Raises
from autograder.plots import Axis, Plot, Series, Style, Whose, as_far_as_drawable
from checks.leakage import with_mirrored_targets, with_moved_rows
from checks.report import Fit, read_fit, same

STEPS = 20
CURVE_POINTS = 48
# A difference that is smaller than this share does not show in a picture.
VISIBLE = 0.02
# A picture of these shows only that something differs, and the wrong curve may well look better.
BETTER_IN_WORDS = {
    *("mutates-input", "keeps-state", "wrong-shape"),
    *("dropped-batch", "not-shuffled", "wrong-batches"),
    *("sequential-update", "ignored-start", "integer-truncation"),
}
# Three patterns of signs that have no mean, and nothing in common.
NARROW, WIDE, NOISE = floats([[1, 1, -1, -1] * 2, [1, -1] * 4, [1] * 4 + [-1] * 4])


@as_far_as_drawable
def pictures(pitfall: str | None, trial: Trial) -> Iterator[Plot]:
    if pitfall in BETTER_IN_WORDS:
        return
    match trial.candidate.question:
        case "cost.gradient":
            yield from _following_the_gradient(trial)
        case "gradient_descent.batch_gradient_descent":
            yield from _descent(trial, "iteration")
        case "gradient_descent.minibatch_gradient_descent":
            yield from _descent(trial, "epoch")
        case "gradient_descent.choose_learning_rate":
            yield from _chosen_rate(trial)
        case "experiment.run_experiment":
            fit = read_fit(trial, trial.actual)
            if pitfall == "data-leakage":
                yield from _leak(trial, fit)
                return
            lowest, best, _ = trial.reference("oracle.best_fit", *trial.args)
            if not same(fit.history[-1], lowest, 0.01):
                yield _training(trial, fit)
            elif len(fit.y_pred) == len(best) and not same(fit.y_pred, best, VISIBLE):
                yield _predictions(trial, fit, best)
            if pitfall == "unscaled-features":
                yield from _zigzag(trial, fit)


def _curve(label: str, costs: Array, whose: Whose = "student") -> Series:
    """A long history is thinned, mostly at its flat end."""
    steps = np.arange(1, len(costs) + 1)
    if len(costs) > CURVE_POINTS:
        steps = np.unique(np.geomspace(1, len(costs), CURVE_POINTS).round().astype(int))
    return Series.of(label, steps, costs[steps - 1], whose, "line" if len(costs) > 30 else "path")


def _losses(title: str, caption: str, step: str, start: float, *curves: Series) -> Plot:
    last = max((x for curve in curves for x in curve.x if x), default=1)
    level = Series.of("J at the start", [1, last], [start, start], "background")
    across = Axis(step, log=last > 60)
    up = Axis("cost J", log=True, low=(start or 1) / 1e6, high=(start or 1) * 1e6)
    return Plot(title, caption, across, up, (*curves, level))


def _course(costs: Array, start: float, step: str) -> str:
    """What a history does, in words."""
    if not len(costs):
        return "is never recorded"
    if (lost := np.flatnonzero(~np.isfinite(costs))).size:
        return f"is inf or NaN by {step} {lost[0] + 1}"
    return f"{'rises to' if costs[-1] > start else 'ends at'} {costs[-1]:.5g}"


def _descent(trial: Trial, step: str) -> Iterator[Plot]:
    X, y, theta0, alpha, count, *rest = trial.args
    trial.parts(trial.actual, "theta", "history")
    args = (X, y, theta0, alpha, max(count, STEPS), *rest)
    costs = trial.numbers(trial.parts(trial.probe(*args), "theta", "history")[1], (-1,), "history")
    right = trial.reference(trial.candidate.question, *args)[1]
    if same(costs, right, VISIBLE):
        return
    start = trial.reference("cost.mse_cost", X, y, theta0)
    caption = (
        f"The failing input, run for {len(right)} {step}s. Your cost {_course(costs, start, step)}"
        f"; the right one {_course(right, start, step)}."
    )
    curves = _curve("your history", costs), _curve("the right history", right, "reference")
    yield _losses("Your loss curve beside the right one", caption, step, start, *curves)


def _chosen_rate(trial: Trial) -> Iterator[Plot]:
    X, y, candidates, count = trial.args
    chosen = float(trial.numbers(trial.actual, (), "The result"))
    if chosen not in candidates:
        return
    zero = np.zeros(X.shape[1])
    start = trial.reference("cost.mse_cost", X, y, zero)

    def costs(rate: float) -> Array:
        descent = "gradient_descent.batch_gradient_descent"
        return trial.reference(descent, X, y, zero, rate, count)[1]

    curves = [_curve(f"your choice, {chosen:g}", costs(chosen))]
    caption = f"At the rate that you chose, the cost {_course(costs(chosen), start, 'iteration')}."
    if not isinstance(best := trial.expected, Raises):
        curves.append(_curve(f"the best, {best:g}", costs(best), "reference"))
        caption += f" At {best:g} it {_course(costs(best), start, 'iteration')}."
    yield _losses("Where your learning rate leads", caption, "iteration", start, *curves)


def _training(trial: Trial, fit: Fit) -> Plot:
    _, y, train_idx, _ = trial.args
    start, healthy = np.mean(y[train_idx] ** 2) / 2, trial.expected["history"]
    caption = (
        f"On these houses, with alpha = {fit.alpha:g}, your training cost "
        f"{_course(fit.history, start, 'iteration')}. A healthy descent falls at every step and "
        f"levels off at {healthy[-1]:.5g}."
    )
    curves = _curve("your descent", fit.history), _curve("a healthy one", healthy, "reference")
    return _losses("Your loss curve beside a healthy one", caption, "iteration", start, *curves)


def _predictions(trial: Trial, fit: Fit, best: Array) -> Plot:
    rows = trial.args[3]
    places = range(len(rows))
    return Plot(
        "Your predictions for the test houses",
        "Your training reaches the lowest cost, so these pairs should be level. The fault comes "
        "after the descent, where the test rows are turned into predictions.",
        Axis("row of X", names=tuple(map(str, rows))),
        Axis("price, in thousands"),
        (
            Series.of("your y_pred", places, fit.y_pred, "student", "bars"),
            Series.of("the best-fitting line", places, best, "reference", "bars"),
        ),
    )


def _leak(trial: Trial, fit: Fit) -> Iterator[Plot]:
    """From the check's own probes, so the student's code need not run again."""
    for probe, changed in (with_mirrored_targets, "test prices"), (with_moved_rows, "test rows"):
        after = read_fit(trial, trial.probe(*probe(trial)))
        if plots := list(_movement(trial, fit, after, changed)):
            yield from plots
            return


def _movement(trial: Trial, fit: Fit, after: Fit, changed: str) -> Iterator[Plot]:
    """The plainest sign that a model moved: its parameters, a prediction, or its descent."""
    _, y, train_idx, test_idx = trial.args
    title = f"How your model moved when only {changed} changed"
    labels = "as given", f"{changed} changed"
    story = f"Your code ran twice on the same training rows, with other {changed} the second time."

    def bars(caption: str, across: Axis, up: str, *heights: Array) -> Plot:
        series = (
            Series.of(label, range(len(across.names)), values, "student", "bars")
            for label, values in zip(labels, heights, strict=True)
        )
        return Plot(title, f"{story} {caption}", across, Axis(up), tuple(series))

    if not same(fit.theta, after.theta, VISIBLE):
        names = tuple(f"theta[{j}]" for j in range(min(len(fit.theta), 6)))
        caption = "Without a leak, the two bars of each pair are level."
        yield bars(caption, Axis("parameter", names=names), "value", fit.theta, after.theta)
    elif not same(fit.y_pred[:1], after.y_pred[:1], VISIBLE):
        caption = "This house was not changed, so its predicted price should not have."
        across = Axis("row of X", names=(str(test_idx[0]),))
        yield bars(caption, across, "predicted price", fit.y_pred, after.y_pred)
    elif not same(fit.history, after.history, VISIBLE):
        caption = f"{story} Without a leak, the two descents are one and the same."
        curves = _curve(labels[0], fit.history), _curve(labels[1], after.history)
        yield _losses(title, caption, "iteration", np.mean(y[train_idx] ** 2) / 2, *curves)


def _zigzag(trial: Trial, fit: Fit) -> Iterator[Plot]:
    """run_experiment returns no path, so work one out, and draw it if it gives their costs."""
    if not 1e-30 < fit.alpha < 1e30:
        return
    # Real columns make a valley too narrow to draw. These put the student's rate just inside
    # what the wider one can bear.
    spreads = np.sqrt(1.87 / fit.alpha) * floats([0.2, 1])
    X, best = np.column_stack([NARROW, WIDE]) * spreads, floats([4, 1])
    y = X @ best + NOISE * spreads[0]
    rows = np.arange(len(y) + 2)
    args = np.vstack([X, X[1:3]]), np.append(y, y[1:3]), rows[:-2], rows[-2:]
    theirs = read_fit(trial, trial.probe(*args)).history[:STEPS]
    steps = np.arange(STEPS + 1)[:, None]
    path = best * (1 - (1 - fit.alpha * spreads**2) ** steps)
    if not same(theirs, np.mean((path[1:] @ X.T - y) ** 2, axis=1) / 2, 1e-6):
        return
    yield _valley(
        "The zigzag that raw columns cause",
        f"Your first {STEPS} steps on a table with one column five times as wide as the other, "
        "worked out from your own rate and costs. They bounce across the valley and creep along "
        "it. Area and bedrooms differ by hundreds of times.",
        ("weight of the narrow column", "weight of the wide column"),
        np.diag(floats([0.2, 1]) ** 2),
        best,
        _path("your descent", path, "student"),
        _path("with scaled columns", best * (1 - 0.7**steps), "reference"),
    )


def _following_the_gradient(trial: Trial) -> Iterator[Plot]:
    trial.numbers(trial.actual, trial.expected.shape, "The result")
    X, y, rate, count = floats([[1, -1], [1, 0], [1, 2]]), floats([1, 3, 4]), 0.25, 8

    def path(slope: Any) -> Array:
        thetas = [np.zeros(2)]
        while len(thetas) <= count and np.isfinite(thetas[-1]).all():
            thetas.append(thetas[-1] - rate * trial.numbers(slope(X, y, thetas[-1]), (2,), "It"))
        return np.array(thetas)

    theirs, right = path(trial.probe), path(lambda *args: trial.reference("cost.gradient", *args))
    if not same(theirs, right, VISIBLE) and theirs.any():
        yield _valley(
            "Where your gradient leads",
            f"{count} steps of descent from theta = 0 with alpha = {rate}, on a table of three "
            "rows. The right gradient crosses each ring of equal cost towards the lowest.",
            ("theta[0]", "theta[1]"),
            X.T @ X,
            np.linalg.lstsq(X, y, rcond=None)[0],
            _path("with your gradient", theirs, "student"),
            _path("with the right one", right, "reference"),
        )


def _path(label: str, thetas: Array, whose: Whose) -> Series:
    style: Style = "line" if whose == "background" else "path"
    return Series.of(label, thetas[:, 0], thetas[:, 1], whose, style)


def _valley(
    title: str, caption: str, names: tuple[str, str], curvature: Array, best: Array, *paths: Series
) -> Plot:
    """Paths from theta = 0, over rings of equal cost."""
    angles = np.linspace(0, 2 * np.pi, 41)
    circle = np.array([np.cos(angles), np.sin(angles)]) * np.sqrt(best @ curvature @ best)
    outermost = np.linalg.solve(np.linalg.cholesky(curvature).T, circle)
    rings = [
        _path(label, best + share * outermost.T, "background")
        for label, share in (("", 0.25), ("", 0.5), ("", 0.75), ("equal cost", 1))
    ]
    reach = 2.5 * np.abs(outermost).max(axis=1)
    across, up = (
        Axis(name, low=centre - span, high=centre + span)
        for name, centre, span in zip(names, best, reach, strict=True)
    )
    return Plot(title, caption, across, up, (*paths, *rings))
