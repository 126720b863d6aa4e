"""Writing rounds get their prompts, their leases and a record of what was sent."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def refers(owner: str, name: str, table: str, *, nullable: bool = False) -> sa.Column[int]:
    key = sa.ForeignKey(f"{table}.id", name=op.f(f"fk_{owner}_{name}"))
    return sa.Column(name, sa.Integer(), key, nullable=nullable)


def upgrade() -> None:
    op.create_table(
        "prompts",
        sa.Column("id", sa.Integer(), nullable=False),
        refers("prompts", "round_id", "rounds"),
        refers("prompts", "parent_id", "pairs"),
        sa.Column("side", sa.Integer(), nullable=True),
        sa.Column("twist", sa.Text(), nullable=True),
        sa.CheckConstraint("side IN (0, 1)", name=op.f("ck_prompts_side")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_prompts")),
    )
    op.create_index(op.f("ix_prompts_parent_id"), "prompts", ["parent_id"])
    op.create_index(op.f("ix_prompts_round_id"), "prompts", ["round_id"])
    op.create_table(
        "writing_tasks",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("ticket", sa.Text(), nullable=False),
        refers("writing_tasks", "prompt_id", "prompts"),
        refers("writing_tasks", "person_id", "people"),
        sa.Column("expires_at", sa.Double(), nullable=True),
        sa.Column("skipped", sa.Boolean(), server_default=sa.false(), nullable=False),
        refers("writing_tasks", "pair_id", "pairs", nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_writing_tasks")),
        sa.UniqueConstraint(
            "prompt_id", "person_id", name=op.f("uq_writing_tasks_prompt_id_person_id")
        ),
        sa.UniqueConstraint("ticket", name=op.f("uq_writing_tasks_ticket")),
    )
    op.create_index(op.f("ix_writing_tasks_person_id"), "writing_tasks", ["person_id"])
    op.create_table(
        "writing_events",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("operation_id", sa.Text(), nullable=False),
        refers("writing_events", "person_id", "people"),
        refers("writing_events", "task_id", "writing_tasks"),
        refers("writing_events", "pair_id", "pairs", nullable=True),
        sa.Column("seconds", sa.Double(), nullable=True),
        sa.Column("at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_writing_events")),
        sa.UniqueConstraint(
            "person_id", "operation_id", name=op.f("uq_writing_events_person_id_operation_id")
        ),
    )
    op.create_index(op.f("ix_writing_events_task_id"), "writing_events", ["task_id"])
