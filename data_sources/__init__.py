"""Firebase, export files and the simulated rig, each turned into the same plain records."""
