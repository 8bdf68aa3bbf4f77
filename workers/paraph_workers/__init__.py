"""Running trainings, and housekeeping."""
