"""A step of a student's own algorithm."""

from dataclasses import dataclass, field

import numpy as np

from ...core.numeric import NOISE, Floats, Ints
from ...core.run import Step
from ...core.words import count, listed, number
from ...search.nearest import nearest_center


@dataclass(frozen=True, eq=False)
class Yielded(Step):
    """Either labels, or centres, to which the points then go."""

    source_line: int
    given_labels: Ints | None = field(repr=False)
    centers: Floats | None
    sentence: str
    before: "Yielded | None" = field(repr=False)

    action = "Next step"

    @property
    def line(self) -> int:
        return self.source_line

    @property
    def labels(self) -> Ints:
        if self.centers is None:
            return np.array(self.given_labels)
        return nearest_center(self.data.local, self.centers - self.data.origin)

    @property
    def text(self) -> str:
        if self.sentence:
            return self.sentence
        labels = self.labels
        sizes = np.unique(labels[labels != NOISE], return_counts=True)[1]
        parts = [count(len(sizes), "cluster") + (f", of {listed(sizes)}" if len(sizes) else "")]
        if noise := int(np.sum(labels == NOISE)):
            parts.append(f"{count(noise, 'point is', 'points are')} in none")
        if self.before:
            changed = int(np.sum(labels != self.before.labels))
            parts.append(f"{count(changed, 'label')} changed")
        if self.centers is not None:
            parts.append(f"SSE is {number(np.sum((self.data.values - self.centers[labels]) ** 2))}")
        return ". ".join(parts) + "."
