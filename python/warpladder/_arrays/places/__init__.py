"""Where arrays are: a framework, a device and a stream."""
