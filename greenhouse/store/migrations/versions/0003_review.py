"""Cases for review, their pictures, and the record of decisions."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "cases",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("device", sa.Text, nullable=False),
        sa.Column("crop", sa.Text, nullable=False),
        sa.Column("reference_id", sa.Integer, sa.ForeignKey("pictures.id"), nullable=False),
        sa.Column("lead_id", sa.Integer, sa.ForeignKey("pictures.id"), nullable=False),
        sa.Column("cause", sa.Text),
        sa.Column("urgent", sa.Boolean, nullable=False, server_default=sa.false()),
        sa.Column("decision_id", sa.Integer),
        sa.Index("ix_cases_decision_id_cause", "decision_id", "cause"),
    )
    op.create_table(
        "case_pictures",
        sa.Column("picture_id", sa.Integer, sa.ForeignKey("pictures.id"), primary_key=True),
        sa.Column("case_id", sa.Integer, sa.ForeignKey("cases.id"), nullable=False),
        sa.Column("claim", sa.Integer, nullable=False),
        sa.Index("ix_case_pictures_case_id_claim_picture_id", "case_id", "claim", "picture_id"),
    )
    op.create_table(
        "decisions",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("case_id", sa.Integer, sa.ForeignKey("cases.id"), nullable=False, index=True),
        sa.Column("time", sa.BigInteger, nullable=False, index=True),
        sa.Column("who", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("label", sa.Text, index=True),
        sa.Column("second_label", sa.Text),
        sa.Column("advice", sa.Text),
        sa.Column("undoes", sa.Integer, sa.ForeignKey("decisions.id")),
        sa.Column("model", sa.Text),
        sa.Column("model_outcome", sa.Text),
        sa.Column("model_label", sa.Text),
        sa.Column("model_confidence", sa.Double),
        sa.Column("blind", sa.Boolean, nullable=False, server_default=sa.false()),
    )
