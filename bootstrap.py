"""Sets Leafwatch up in `.venv` beside this file, and runs it. Needs only Python 3.11 or newer.

python bootstrap.py [ARGUMENTS]   runs `leafwatch ARGUMENTS`; with none, the dashboard
python bootstrap.py test [...]    runs ruff, mypy and pytest, which gets any further arguments
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def run(program: str, *arguments: str, folder: Path | None = None) -> None:
    process = subprocess.Popen([PROGRAMS / program, *arguments], cwd=folder)
    while process.returncode is None:
        try:
            process.wait()
        except KeyboardInterrupt:
            continue  # the program has been interrupted too, and is closing its store
    if process.returncode:
        sys.exit(process.returncode)


def install(extras: str) -> None:
    """Does nothing when the dependencies have not changed, so that later starts need no network."""
    declared = (ROOT / "pyproject.toml").read_bytes()
    installed = ENVIRONMENT / f"installed{extras}.toml"
    if installed.exists() and installed.read_bytes() == declared:
        return
    print(f"Installing Leafwatch into {ENVIRONMENT}. The first time takes a few minutes.", file=sys.stderr)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    run("python", "-m", "pip", "install", "--quiet", "--editable", f".{extras}", folder=ROOT)
    installed.write_bytes(declared)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Leafwatch needs Python 3.11 or newer; install that and run this with it.")
    if arguments[:1] != ["test"]:
        install("")
        run("leafwatch", *arguments)
        return
    install("[test]")
    run("ruff", "check", folder=ROOT)
    run("ruff", "format", "--check", folder=ROOT)
    run("mypy", folder=ROOT)
    run("pytest", "--numprocesses=2", *arguments[1:], folder=ROOT)


if __name__ == "__main__":
    main(sys.argv[1:])
