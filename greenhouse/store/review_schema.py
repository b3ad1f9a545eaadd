"""The review queue's tables. Times are whole seconds since 1970, in UTC."""

import sqlalchemy as sa

from greenhouse.store.schema import metadata

# One upload, or one camera's frames of an unchanged view. It waits while it has a cause and no decision.
cases = sa.Table(
    "cases",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("device", sa.Text, nullable=False),
    sa.Column("crop", sa.Text, nullable=False),
    # The picture that a frame must look like in order to join.
    sa.Column("reference_id", sa.Integer, sa.ForeignKey("pictures.id"), nullable=False),
    # The picture with the strongest claim to a person's time, which stands for the case.
    sa.Column("lead_id", sa.Integer, sa.ForeignKey("pictures.id"), nullable=False),
    sa.Column("cause", sa.Text),
    sa.Column("urgent", sa.Boolean, nullable=False, server_default=sa.false()),
    # The row of `decisions` that stands: the latest that has not been undone.
    sa.Column("decision_id", sa.Integer),
    sa.Index(None, "decision_id", "cause"),
)

case_pictures = sa.Table(
    "case_pictures",
    metadata,
    sa.Column("picture_id", sa.Integer, sa.ForeignKey("pictures.id"), primary_key=True),
    sa.Column("case_id", sa.Integer, sa.ForeignKey("cases.id"), nullable=False),
    sa.Column("claim", sa.Integer, nullable=False),
    sa.Index(None, "case_id", "claim", "picture_id"),
)

# Rows are only ever added. An undo is a row of its own, which names the decision that it takes back.
decisions = sa.Table(
    "decisions",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("case_id", sa.Integer, sa.ForeignKey("cases.id"), nullable=False, index=True),
    sa.Column("time", sa.BigInteger, nullable=False, index=True),
    sa.Column("who", sa.Text, nullable=False),
    # diagnosis, unusable, another_photo, lab or undo.
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("label", sa.Text, index=True),
    sa.Column("second_label", sa.Text),
    sa.Column("advice", sa.Text),
    sa.Column("undoes", sa.Integer, sa.ForeignKey("decisions.id")),
    # What the model said at the time, and whether that was hidden from the person.
    sa.Column("model", sa.Text),
    sa.Column("model_outcome", sa.Text),
    sa.Column("model_label", sa.Text),
    sa.Column("model_confidence", sa.Double),
    sa.Column("blind", sa.Boolean, nullable=False, server_default=sa.false()),
)
