"""The base for semi-supervised k-means, in which seeds or links can change the assignment."""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from ..core.guidance import Guidance
from ..core.numeric import Floats, Ints
from ..core.run import record
from ..search.nearest import NearestCenter
from .centers import Events
from .kmeans.estimator import KMeans, Try, as_steps
from .kmeans.story import Assigned, Moved
from .narration import CentersStep, changes_phrase, tie_sentence


@record
class GuidedStep(CentersStep):
    """A step that also stores the points that are not with their nearest centre."""

    guidance: Guidance
    overruled: Ints  # those points' rows
    overruled_labels: Ints
    penalty: float  # the price of the broken links

    def labels_at(self, local_centers: Floats) -> Ints:
        labels = super().labels_at(local_centers)
        labels[self.overruled] = self.overruled_labels
        return labels


@record
class GuidedMoved(GuidedStep, Moved):
    """Seeds and links play no part in moving the centres."""


@record
class GuidedAssigned(GuidedStep, Assigned):
    @property
    def objective(self) -> float:
        return self.sse + self.penalty

    def _report(self, detail: str, score: str, name: str) -> str:
        """The round's sentence, with the variant's own `detail` in the middle."""
        head = changes_phrase(self.changed) if self.round > 1 else "each point joins a centre"
        tie = "" if len(self.overruled) else tie_sentence(self.data, self.local_centers)
        ending = self.ending(
            unchanged=f"{name} has converged.",
            tol=f"The centres barely moved, so {name} stops.",
            max_iter="That was the last of max_iter rounds.",
        )
        return f"Round {self.round}: {head}.{tie} {detail or self._clusters()} {score}{ending}"


class GuidedKMeans(KMeans):
    """It has the parameters and results of `KMeans`. A variant has its own loop and sentences."""

    safe_parameters: ClassVar = {}

    def _fit(self, X: Any, **guidance: Any) -> None:
        data = self.read(X)
        for _ in self._start(data, self.read_guidance(data, **guidance)):
            pass

    def _guided_try(
        self,
        start: Any,
        events: Events,
        clusters: NearestCenter,
        assigned_step: Any,
        penalty: Callable[[Ints], float] = lambda labels: 0.0,
    ) -> Try:
        """The steps from one start. `assigned_step` makes the variant's step for an assignment."""
        steps, centers = [start], start.local_centers
        for step in as_steps(events, start.data, centers, clusters, self.max_iter, self.tol):
            rows = np.flatnonzero(clusters.labels != clusters.nearest_labels)
            step_class = GuidedMoved if isinstance(step, Moved) else assigned_step
            guided_step = step_class(
                **vars(step),  # the fields of the plain k-means step
                guidance=start.guidance,
                overruled=rows,
                overruled_labels=clusters.labels[rows],
                penalty=penalty(clusters.labels),
            )
            steps.append(guided_step)
        return steps, clusters
