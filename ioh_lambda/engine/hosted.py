"""A controller or an algorithm in use: compiled if it can be, and fresh for each run."""

from collections.abc import Callable, Collection
from typing import Any

from ioh_lambda.compiler.callee import report_callback
from ioh_lambda.compiler.diagnosis import NotCompilable
from ioh_lambda.compiler.entry import Entry, compile_entry
from ioh_lambda.compiler.layout import Snapshot, mirror
from ioh_lambda.control.preparation import (
    seed_global_randomness,
    seed_own_generators,
    uses_global_randomness,
)
from ioh_lambda.stateful import Stateful


class Hosted:
    """`state` holds the plugin's fields. It is the mirror for `entry`, or else the plugin."""

    def __init__(
        self,
        prepared: Stateful,
        function: Callable[[Any, Any], None],
        partner: object,
        compiled: bool,
        skip: Collection[str] = (),
    ) -> None:
        self._prepared = prepared
        self._global_randomness = uses_global_randomness(prepared)
        self.state: Any = mirror(prepared.fresh(), skip)
        self._start = Snapshot(self.state)
        self.entry: Entry | None = None
        self.refusal: NotCompilable | None = None
        try:
            if self._global_randomness:
                raise NotCompilable("it draws from `random` or `numpy.random`; draw from `rng`")
            self.entry = compile_entry(function, self.state, partner) if compiled else None
        except NotCompilable as refusal:
            self.refusal = refusal
            report_callback(prepared, refusal)

    def begin(self, entropy: bytes) -> None:
        if self.entry is not None:
            self._start.restore()
            return
        self.state = self._prepared.fresh()
        seed_own_generators(self.state, entropy)
        if self._global_randomness:
            seed_global_randomness(entropy)
