"""The ways of drawing a resample."""
