"""An estimate of a launch's time, with no GPU. docs/reference/estimate.md explains the model."""
