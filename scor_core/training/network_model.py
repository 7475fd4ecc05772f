"""A network under the contract: trained by the shared loop, and chosen on the validation window."""

from collections.abc import Callable
from functools import partial

from scor_core.features.pairs import Doubles, Floats, PairScore
from scor_core.features.snapshot import Snapshot
from scor_core.models.network import Network
from scor_core.training.contract import Fitted, Lesson, Model
from scor_core.training.loop import Training
from scor_core.training.objectives import Balanced, Classes, Likelihood, Objective, rate_of
from scor_core.training.selection import highest, macro_ap_near_best_auroc
from scor_core.training.stamp import Stamp


class NetworkModel(Model):
    """Fits a network under each of its objectives, and keeps the one that the validation window prefers."""

    network: type[Network]

    @classmethod
    def of(cls, network: type[Network]) -> "NetworkModel":
        model = cls()
        model.network, model.tasks = network, network.tasks
        return model

    def network_for(self, task: str) -> type[Network]:
        return self.network

    def own_objective(self, lesson: Lesson) -> Objective:
        """For T0 and T1: the way in which the model's authors trained it."""
        return Balanced(lesson.schedule, highest("auprc"))

    def objectives(self, lesson: Lesson) -> list[Objective]:
        """Balanced batches say little about the top of 25 billion pairs, so the likelihood is tried as well."""
        if lesson.task == "T2":
            return [Classes(lesson.schedule, macro_ap_near_best_auroc, balanced) for balanced in (True, False)]
        own = self.own_objective(lesson)
        return [own, Likelihood(own.schedule, own.choose, rate_of(lambda rows: rows.label, lesson.training))]

    def fit(self, lesson: Lesson) -> Fitted:
        objectives, fits = self.objectives(lesson), []
        for number, objective in enumerate(objectives):
            make = partial(self.network_for(lesson.task), lesson.task, lesson.training[-1].snapshot, lesson.settings)
            state_file = lesson.folder / f"{lesson.task}-{number}.safetensors"
            how = lesson.seed, lesson.device, state_file, Stamp.of(lesson.settings, "model", "training")
            training = Training(make, objective, lambda: lesson.training, *how, lesson.on_step)
            fits.append(training.fit(lesson.validation))
        chosen = [log.chosen for _, log in fits]
        number = chosen.index(best := objectives[0].choose(chosen))
        figures = best.figures | {"step": best.step, "objective": number}
        return Fitted(partial(network_scores, fits[number][0], objectives[number].scores), figures)


def network_scores(network: Network, scores: Callable[[Floats], Doubles], snapshot: Snapshot) -> PairScore:
    """A trained network's scores at a snapshot."""
    head = network.head(snapshot)
    return lambda u, v: scores(network.in_passes(head, u, v, network.pair_features(snapshot, u, v)))
