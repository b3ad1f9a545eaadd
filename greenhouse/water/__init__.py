"""The reservoir, the pumps, and the waterings that show in the soil."""
