"""A written question's rubric. Marks name its items, so a change to one reaches them all."""

import re

from msgspec.structs import replace

from autograder.files import content_hash
from autograder.gradebook.marking_log import LOG_FOLDER, MarkingLog
from autograder.gradebook.rulings import Reason, Ruling, dispute, standing

RUBRIC, FROM_GUIDE = "rubric:", "guide-"
_GUIDE_ITEM = re.compile(r"(?m)^[-*] +([-+]?\d+(?:\.\d+)?) points?\b[,:]? *(.+(?:\n +\S.*)*)")


def guide_items(question: str, guide: str, out_of: float) -> list[Ruling]:
    """From the guide's lines like `- 1 point: why`. Every copy of a folder gets the same ones."""
    found = [(float(n), " ".join(text.split())) for n, text in _GUIDE_ITEM.findall(guide)]
    return [
        Ruling(
            RUBRIC + question,
            f"{FROM_GUIDE}{place:02}",
            points,
            text=text[0].upper() + text[1:] if text[0].isascii() else text,
            marker="the marking guide",
            id=f"g{content_hash(question, place, points, text)[:12]}",
        )
        for place, (points, text) in enumerate(found or [(out_of, "A full answer.")], start=1)
    ]


def guide_remarks(guide: str) -> str:
    """All that the guide says beside its items. Students never see it."""
    return _GUIDE_ITEM.sub("", guide).strip()


class Rubric:
    def __init__(self, log: MarkingLog, question: str, out_of: float) -> None:
        self.key, self.out_of = RUBRIC + question, out_of

        def added(item: str) -> tuple[str, str]:
            return min(ruling.when for ruling in log.history(self.key, item)), item

        in_order = sorted(log.columns(self.key), key=added)
        self._known = {i for i in in_order if any(not r.replaces for r in log.history(self.key, i))}
        versions = {item: standing(log.rulings(self.key, item)) for item in in_order}
        # An item that was removed has no points. One in dispute has several versions.
        self.items = {i: v for i, v in versions.items() if any(r.number is not None for r in v)}
        self.disputed = [
            i for i, v in self.items.items() if len({(r.number, r.text) for r in v}) > 1
        ]
        self._worked_out: dict[object, tuple[float | None, tuple[Reason, ...], str]] = {}

    def applied(self, mark: Ruling) -> Ruling:
        """The mark with the points of its items added in, and with its reasons."""
        if mark.is_typed:
            return mark
        key = mark.number, mark.items, mark.out_of
        if key not in self._worked_out:
            self._worked_out[key] = *self._add_up(mark), self._doubt(mark)
        number, reasons, doubt = self._worked_out[key]
        return replace(mark, number=number, reasons=reasons, doubt=doubt)

    def _add_up(self, mark: Ruling) -> tuple[float | None, tuple[Reason, ...]]:
        reasons = [
            Reason(first.text, first.number or 0, item in mark.items)
            for item, (first, *_) in self.items.items()
        ]
        if mark.number is None and not any(reason.applied for reason in reasons):
            return None, ()
        if mark.number:
            reasons.append(Reason("Points set by the marker.", mark.number, True))
        total = round(sum(reason.points for reason in reasons if reason.applied), 6)
        # What was not earned is shown only where it explains lost points.
        shown = (r for r in reasons if r.applied or (r.points > 0 and total < self.out_of))
        return min(max(total, 0.0), self.out_of), tuple(shown)

    def _doubt(self, mark: Ruling) -> str:
        if any(item not in self._known for item in mark.items):
            return f"{mark.marker} used a rubric item whose file is not in {LOG_FOLDER}/."
        if item := next((item for item in mark.items if item in self.disputed), None):
            how = dispute(self.items[item]) or "it has two wordings."
            return f"Markers disagree about one of its rubric items: {how}"
        if mark.out_of != self.out_of and (mark.items or mark.number is not None):
            return f"It was marked out of {mark.out_of:g}, and now counts out of {self.out_of:g}."
        return ""
