"""Stands in front of everything that the server offers: pages, their WebSocket, photos and uploads."""
