"""The tables of accounts and sign-ins. Every change here needs a migration."""

import sqlalchemy as sa

from greenhouse.store.schema import metadata

accounts = sa.Table(
    "accounts",
    metadata,
    # The name without its case, since a phone capitalises what is typed.
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("role", sa.Text, nullable=False),
    sa.Column("password_hash", sa.Text, nullable=False),
)

# One for each browser that is signed in. Only the browser has the token itself.
sign_ins = sa.Table(
    "sign_ins",
    metadata,
    sa.Column("token_hash", sa.Text, primary_key=True),
    sa.Column("account", sa.Text, sa.ForeignKey("accounts.key", ondelete="CASCADE"), nullable=False),
    sa.Column("expires", sa.BigInteger, nullable=False),
)
