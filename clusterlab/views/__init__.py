"""Drawing a step with matplotlib: marks, panels, and what the views of several methods share."""
