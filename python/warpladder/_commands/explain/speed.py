"""What nvcc made of the launches that were explained, and how long a card would take over them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from warpladder._estimate import model
from warpladder._estimate.cards import Card
from warpladder._estimate.forecast import Forecast
from warpladder._estimate.model import Estimate
from warpladder._estimate.steps import demand_of
from warpladder._estimate.tools import kernels_for
from warpladder._machine_code.disassembly import NoMachineCodeError
from warpladder._machine_code.kernels import Kernel, Resources, declared_as
from warpladder._sim.report import Launch
from warpladder._system.nvcc import Verdict


@dataclass(frozen=True)
class Compiled:
    """One launch."""

    kernel: Kernel
    resources: Resources
    """With the launch's dynamic shared memory."""
    estimate: Estimate | None = None


@dataclass(frozen=True)
class Speed:
    card: Card
    kernels: Sequence[Kernel] = ()
    """All that nvcc made."""
    launches: Sequence[Compiled | None] = ()
    """One for each of the explanation's, or none at all."""
    forecast: Forecast | None = None
    """For a stage or an exercise."""
    why_not: str = ""
    """Why there is no machine code."""


def _compiled(launch: Launch, kernels: Sequence[Kernel]) -> Compiled | None:
    kernel = declared_as(launch.demand["declaration"], kernels) if launch.demand else None
    if kernel is None:
        return None
    shared_bytes = kernel.resources.shared_bytes + launch.dynamic_shared_bytes
    return Compiled(kernel, replace(kernel.resources, shared_bytes=shared_bytes))


def speed_of(launches: Sequence[Launch], verdict: Verdict, card: Card, order: str | None) -> Speed:
    try:
        kernels = kernels_for(card, verdict)
    except NoMachineCodeError as error:
        return Speed(card, why_not=str(error))
    from warpladder._estimate.profiling import profiles_of

    demands = [demand_of(one, started_together=order == "together") for one in launches]
    profiles = {
        number: profile
        for number, profile in enumerate(profiles_of(demands, kernels))
        if profile and model.fits(profile, card.portrait)
    }
    estimates = dict(zip(profiles, model.in_turn(profiles.values(), card.portrait), strict=True))
    compiled = [_compiled(launch, kernels) for launch in launches]
    each = [one and replace(one, estimate=estimates.get(at)) for at, one in enumerate(compiled)]
    return Speed(card, kernels, each)
