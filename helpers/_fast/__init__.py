"""Faster routes to the same distributions. Each is tested against its plain route."""
