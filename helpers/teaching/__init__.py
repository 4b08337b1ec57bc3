"""What the lessons show: figures, sliders and exercise checks."""
