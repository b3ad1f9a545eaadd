"""Times rivals turn by turn, so that a busy moment of the machine falls on all of them."""

import os
import subprocess
from statistics import median
from time import perf_counter

from tests.browser.driving import LEAFWATCH


def seconds(work, *arguments):
    started = perf_counter()
    work(*arguments)
    return perf_counter() - started


def medians(rivals, inputs):
    """Each rival's median seconds over the inputs, after one turn to warm up."""
    turns = [[seconds(rival, each) for rival in rivals] for each in [inputs[0], *inputs]]
    return [median(times) for times in zip(*turns[1:], strict=True)]


def process(*command):
    """A rival that runs a fresh process, with its input as the last argument."""
    return lambda argument: subprocess.run([*command, argument], check=True, capture_output=True)


def leafwatch(home, *arguments):
    """Runs a command that sets up this data folder."""
    environment = os.environ | {"LEAFWATCH_HOME": str(home)}
    subprocess.run([*LEAFWATCH, *arguments], env=environment, check=True, capture_output=True)
