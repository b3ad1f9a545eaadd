"""The agronomist's queue."""

from dashboard.context import current_view
from dashboard.widgets.review.case import show_case
from dashboard.widgets.review.decided import latest_decisions
from dashboard.widgets.review.desk import DECIDED, SEVERAL, my_desk
from dashboard.widgets.review.several import several_cases
from dashboard.widgets.review.sitting import follow_link, nothing_waits, toolbar

view = current_view()
desk = my_desk(view)
follow_link(view, desk)
queue = desk.queue(view)
mode = toolbar(view, desk, queue)

if mode == DECIDED:
    latest_decisions(view, desk)
elif mode == SEVERAL and queue:
    several_cases(view, desk, queue)
elif ticket := desk.opened or next(iter(queue), None):
    desk.opened = ticket
    show_case(view, desk, ticket)
else:
    nothing_waits()
