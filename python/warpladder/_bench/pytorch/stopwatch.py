"""Times a PyTorch call the way common/bench/gpu_stopwatch.cu times a kernel."""

import statistics
import time
from collections.abc import Callable, Mapping
from typing import Any

import torch

_HOLD_CYCLES = 2_000_000  # about a millisecond
_TRIES = 6
_FEWEST_SAMPLES = 3
_MOST_SAMPLES = 101
_WARM_UP_SAMPLES = 3
_WARM_UP_S = 0.02


class WaitsError(RuntimeError):
    pass


class Stopwatch:
    def __init__(self, *, cold: bool) -> None:
        self.device = torch.device("cuda", torch.cuda.current_device())
        l2_bytes = torch.cuda.get_device_properties(self.device).L2_cache_size
        self._flush = torch.ones(l2_bytes, device=self.device)  # floats, so four times the L2
        self._cold = cold
        self._start = torch.cuda.Event(enable_timing=True)
        self._stop = torch.cuda.Event(enable_timing=True)

    def wait(self) -> None:
        torch.cuda.synchronize()

    def warm_up(self) -> None:
        """The clocks have dropped while the CPU compiled, or worked out the reference."""
        until = time.monotonic() + _WARM_UP_S
        while time.monotonic() < until:
            self._flush.sum()
            self.wait()

    def _time_on_host(self, call: Callable[[], Any]) -> tuple[float, Any]:
        if self._cold:
            self._flush.sum()
        self.wait()
        start = time.perf_counter()
        output = call()
        self.wait()
        return time.perf_counter() - start, output

    def time(self, call: Callable[[], torch.Tensor]) -> tuple[float, torch.Tensor]:
        """Seconds, and the call's result."""
        for attempt in range(_TRIES):
            if self._cold:
                self._flush.sum()
            # Holds the stream, so that the GPU never waits for Python's next launch.
            torch.cuda._sleep(_HOLD_CYCLES << attempt)
            self._start.record()
            output = call()
            self._stop.record()
            held = not self._start.query()
            self._stop.synchronize()
            if held:
                return self._start.elapsed_time(self._stop) / 1e3, output
            del output
        raise WaitsError("the call waited for the GPU, so it cannot be timed")

    def samples(
        self,
        call: Callable[[], Any],
        budget_s: float,
        poison: Callable[[Any], object] = lambda _: None,
        *,
        on_host: bool = False,
    ) -> tuple[list[float], Any]:
        """Seconds, and the last result. The call must have run once already."""
        once = self._time_on_host if on_host else self.time
        self.warm_up()
        first, output = once(call)
        count = min(max(int(budget_s / first), _FEWEST_SAMPLES), _MOST_SAMPLES) | 1
        # A call that fills the budget by itself was warmed up well enough by its first run.
        spare = _WARM_UP_SAMPLES if first < budget_s else 0
        samples = [first]
        while len(samples) < spare + count:
            if len(samples) == spare + count - 1:
                poison(output)  # PyTorch hands this memory out again for the next result
            del output
            seconds, output = once(call)
            samples.append(seconds)
        return samples[spare:], output

    def medians(
        self, calls: Mapping[str, Callable[[], Any]], budget_s: float
    ) -> tuple[dict[str, float], bool]:
        """Also says whether one waits for the GPU. Then the host's clock has timed them all."""

        def median(call: Callable[[], Any], *, on_host: bool) -> float:
            call()
            return statistics.median(self.samples(call, budget_s, on_host=on_host)[0])

        try:
            return {name: median(call, on_host=False) for name, call in calls.items()}, False
        except WaitsError:
            return {name: median(call, on_host=True) for name, call in calls.items()}, True
