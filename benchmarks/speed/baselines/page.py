"""A Streamlit page that downloads the tree, builds a DataFrame and plots every point."""

import os

import pandas as pd
import plotly.express as px
import requests
import streamlit as st

# With no graphics card, WebGL takes several times as long.
DRAWING = "svg"

name = st.query_params["page"]
st.title(name)
tree = requests.get(os.environ["TREE_URL"], timeout=60).json()
log = pd.DataFrame(list(tree["log"].values()))
log = log.set_index(pd.to_datetime(log.pop("timestamp"), unit="s"))
sensors, relays = list(log.columns[:8]), list(log.columns[8:])

if name == "Overview":
    for column, sensor in zip(st.columns(8), sensors, strict=True):
        column.metric(sensor, log[sensor].iloc[-1])
    st.plotly_chart(px.line(log, y=sensors, render_mode=DRAWING))
else:
    for sensor in sensors:
        st.plotly_chart(px.line(log, y=sensor, render_mode=DRAWING))
    st.plotly_chart(px.line(log, y=relays, render_mode=DRAWING))
