"""Tunes the shared backbone and exports it. The only part of Leafwatch that needs torch."""
