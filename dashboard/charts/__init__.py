"""Plotly figures over time. Each is built from plain records, and drawn by `frame.show`."""
