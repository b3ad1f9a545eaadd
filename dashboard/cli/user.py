"""`leafwatch user`: who may sign in. Whoever can run commands here owns the data, and needs no sign-in."""

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

import click

from dashboard.cli.errors import plain_errors, printable
from greenhouse.access import accounts, passwords
from greenhouse.access.roles import ROLES, Role
from greenhouse.folder.home import home_folder
from greenhouse.store import Store, open_store
from greenhouse.tabular import write_json_lines

stdin_option = click.option(
    "--password-stdin", "piped", is_flag=True, help="Read the password from standard input."
)


@click.group()
def user() -> None:
    """Add and manage the people who may sign in to the dashboard."""


@user.command()
@click.argument("name")
@click.option("--role", type=click.Choice(ROLES), required=True)
@stdin_option
def add(name: str, role: Role, piped: bool) -> None:
    """Add a person. It asks for a password, or with no terminal prints a generated one.

    Growers view, upload and keep the diary. Agronomists also decide and learn. Admins also change settings.
    """
    with _opened() as store:
        first = not accounts.has_accounts(store)
        _with_password(piped, lambda password: accounts.add_person(store, name, role, password))
        _say(f"Added {name} as {role}." + " From now on, everyone signs in." * first)
        if all(person.role != "admin" for person in accounts.list_people(store)):
            _say("Nobody can change the settings in the dashboard yet; add someone with --role admin.")


@user.command("list")
@click.option("--format", "form", type=click.Choice(["table", "json"]), default="table", show_default=True)
def list_command(form: str) -> None:
    """List everyone, with their roles."""
    with _opened() as store:
        people = accounts.list_people(store)
    if form == "json":
        write_json_lines(({"name": person.name, "role": person.role} for person in people), sys.stdout)
        return
    for person in people:
        click.echo(f"{person.role:<11} {printable(person.name)}")
    if not people:
        _say("There are no accounts; run `leafwatch user add NAME --role admin`.")


@user.command()
@click.argument("name")
@click.option("--force", is_flag=True, help="Even the last admin.")
def remove(name: str, force: bool) -> None:
    """Remove a person, and close their open tabs. Their decisions stay."""
    with _opened() as store:
        accounts.remove_person(store, name, even_the_last_admin=force)
        _say(f"Removed {name}.")
        if not accounts.has_accounts(store):
            _say("No account is left, so your greenhouse opens on this machine alone, with no sign-in.")


@user.command()
@click.argument("name")
@stdin_option
def password(name: str, piped: bool) -> None:
    """Give a person a new password, as `add` does, and sign them out everywhere."""
    with _opened() as store:
        _with_password(piped, lambda password: accounts.set_password(store, name, password))
    _say(f"{name} has a new password, and is signed out everywhere.")


@user.command()
@click.argument("name")
@click.argument("role", type=click.Choice(ROLES))
def role(name: str, role: Role) -> None:
    """Change a person's role. It holds at once, in open tabs too."""
    with _opened() as store:
        accounts.set_role(store, name, role)
    _say(f"{name} is now {role}.")


def _with_password(piped: bool, use: Callable[[str], object]) -> None:
    if piped:
        use(sys.stdin.readline().rstrip("\r\n"))
    elif sys.stdin.isatty():
        use(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    else:
        use(generated := passwords.generate())
        click.echo(generated)


@contextmanager
def _opened() -> Iterator[Store]:
    with plain_errors(), closing(open_store(home_folder())) as store:
        yield store


def _say(text: str) -> None:
    click.echo(printable(text), err=True)
