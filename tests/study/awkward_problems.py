"""Problems that misbehave on chosen instances. Run r meets instance r."""

import os
import signal
from pathlib import Path

import numpy as np

from ioh_lambda import SizedProblem, setting, unitation_problem


class Awkward(SizedProblem):
    raises: int = setting(0)
    dies: int = setting(0)
    dies_once: int = setting(0)
    marker: str = setting("")

    def instance_for(self, run):
        return run

    def build(self, instance):
        if instance == self.raises:
            raise ValueError("no such instance")
        if instance == self.dies_once and not Path(self.marker).exists():
            Path(self.marker).touch()
            os.kill(os.getpid(), signal.SIGKILL)
        if instance == self.dies:
            os.kill(os.getpid(), signal.SIGKILL)
        return unitation_problem(np.arange(self.n + 1))
