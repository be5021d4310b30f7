"""Who does what: the number of reviews, sharing out, and each curator's progress."""

import streamlit as st

from eventmine.curation.team.workload import team_progress
from eventmine.ui.frame import enter
from eventmine.ui.team.organising import ask_number, ask_shares, show_change
from eventmine.ui.team.progress import show_curators, show_totals
from eventmine.ui.widgets import heading

visit = enter()
heading("Team", "Each curator reviews independently, and Review next gives them their own documents first.")
show_change(visit)

progress = team_progress(visit.workspace)
show_totals(visit.workspace, progress)
show_curators(progress)

st.header("Who does what", anchor=False)
if reason := visit.unless_lead("change this"):
    st.caption(reason)
number, shares = st.columns([2, 3], border=True)
with number:
    ask_number(visit, progress)
with shares:
    ask_shares(visit, progress)
