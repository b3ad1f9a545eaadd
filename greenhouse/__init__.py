"""The domain: store, recorder, climate, alerts, review and settings."""
