"""From an assignment's few lines of NumPy to the inputs that the checker runs."""
