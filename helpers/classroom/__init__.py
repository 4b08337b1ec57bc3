"""The `resampling-course` command."""
