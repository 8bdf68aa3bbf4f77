"""The distribution of a writer's variation, and its training."""
