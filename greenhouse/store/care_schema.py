"""The tables of alerts, notifications and the diary. Every change here needs a migration."""

import sqlalchemy as sa

from greenhouse.store.schema import metadata

alerts = sa.Table(
    "alerts",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    # At most one alert is open for each device, kind and subject.
    sa.Column("device", sa.Text, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("subject", sa.Text, nullable=False),
    sa.Column("sensor", sa.Text),
    sa.Column("severity", sa.Text, nullable=False),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("message", sa.Text, nullable=False),
    sa.Column("advice", sa.Text, nullable=False),
    sa.Column("excess", sa.Double, nullable=False),
    # When the trouble began, when it had lasted long enough to count, and when it was over.
    sa.Column("since", sa.BigInteger, nullable=False),
    sa.Column("opened", sa.BigInteger, nullable=False, index=True),
    sa.Column("cleared", sa.BigInteger, index=True),
    # Closed because its grounds fell away, such as a changed limit, and not because things got better.
    sa.Column("withdrawn", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("acknowledged", sa.BigInteger),
    sa.Column("snoozed_until", sa.BigInteger),
    # How far notifying has got: see `greenhouse.alerting.records.Told`.
    sa.Column("told", sa.Text, nullable=False, index=True),
    sa.Index(None, "device", "kind", "subject"),
)

# How far each device's history has been examined.
alert_checks = sa.Table(
    "alert_checks",
    metadata,
    sa.Column("device", sa.Text, primary_key=True),
    sa.Column("first_checked", sa.BigInteger, nullable=False),
    sa.Column("read_until", sa.BigInteger, nullable=False),
    # Of all that the last check rested on. While it is the same, so is the result.
    sa.Column("fingerprint", sa.Text),
)

# One message for one recipient, who is named by a hash since the address is secret.
outbox = sa.Table(
    "outbox",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("recipient", sa.Text, nullable=False, index=True),
    sa.Column("tone", sa.Text, nullable=False),
    sa.Column("urgent", sa.Boolean, nullable=False),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("body", sa.Text, nullable=False),
    sa.Column("created", sa.BigInteger, nullable=False),
    sa.Column("due", sa.BigInteger, nullable=False),
    sa.Column("attempts", sa.Integer, nullable=False),
)

# What must be said only once, such as one day's digest.
announcements = sa.Table("announcements", metadata, sa.Column("key", sa.Text, primary_key=True))

diary = sa.Table(
    "diary",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("time", sa.BigInteger, nullable=False, index=True),
    sa.Column("care", sa.Text, nullable=False),
    sa.Column("note", sa.Text, nullable=False),
    sa.Column("removed", sa.Boolean, nullable=False, server_default=sa.false()),
)
